#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <clespan/ops/measure/impl/object_source.hpp>
#include <clespan/tiles/whole/joined.hpp>
#include <clespan/tiles/whole/label_totals.hpp>

namespace clespan::detail {

/// One pass: the records of labels_statistics(), on all members. Without an `intensity` they are of
/// the labels themselves.
label_totals sum_in_tiles(std::string_view name, const volume_state& labels,
                          const volume_state* intensity, bool with_background);

std::vector<label_statistics<3>> rows_of(label_totals totals, double voxel_volume = 1);

/// One pass: the objects in order of id. What depends on intensities means nothing.
inline std::vector<label_statistics<3>> geometry_in_tiles(std::string_view name,
                                                          const volume_state& labels) {
  return rows_of(sum_in_tiles(name, labels, nullptr, false));
}

/// Whether an object has a pixel at either end of an axis of `extents`. One of extent 1 has none.
bool is_at_end(const label_statistics<3>& row, const dims& extents, std::size_t axis);

/// Two passes: measure_shapes() of a volume.
std::vector<extended_label_statistics<3>> shapes_in_tiles(std::string_view name,
                                                          const volume_state& labels,
                                                          const volume_state* intensity,
                                                          const pixel_size& pixel,
                                                          bool with_background);

/// The objects of a volume in tiles. Each question takes a pass or two.
class objects_in_tiles final : public object_source {
 public:
  objects_in_tiles(std::string_view operation, volume_state labels,
                   std::vector<volume_state> channels, const voxel_spacing& spacing);

  [[nodiscard]] std::size_t count() const override { return geometry_.size(); }
  [[nodiscard]] CLESPAN_DECL object_values ids() const override;
  [[nodiscard]] CLESPAN_DECL object_values pixel_counts() const override;
  [[nodiscard]] pixel_type type_of(std::size_t channel) const override {
    return channels_[channel].type;
  }
  [[nodiscard]] CLESPAN_DECL value_range finite_range(std::size_t channel) const override;
  [[nodiscard]] CLESPAN_DECL term otsu_level(std::size_t channel) const override;
  [[nodiscard]] CLESPAN_DECL std::vector<label_statistics<3>> statistics(
      const dims& channels, pixel_type type, value_maker make) const override;
  [[nodiscard]] std::vector<extended_label_statistics<3>> shapes(
      std::optional<std::size_t> channel) const override {
    return shapes_in_tiles(name, labels_, channel ? &channels_[*channel] : nullptr, pixel, false);
  }
  [[nodiscard]] CLESPAN_DECL object_outlines outlines(bool with_path) const override;
  [[nodiscard]] CLESPAN_DECL std::vector<object_values> of_whole_objects(
      std::string_view purpose, const dims& channels, std::size_t columns,
      column_maker make) const override;

 private:
  [[nodiscard]] std::vector<named_volume> inputs(const dims& channels) const;

  volume_state labels_;
  std::vector<volume_state> channels_;
  std::vector<label_statistics<3>> geometry_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/tiled_objects.ipp>
#endif
