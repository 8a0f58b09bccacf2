#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/engines/range.hpp>
#include <clespan/ops/measure/impl/outlines.hpp>

namespace clespan::detail {

/// The pixels of some objects, or of parts of them.
struct object_part {
  const labelled_objects& objects;
  std::span<const array_ref> channels;  // those that were asked for, as plain buffers
  const dims* rows = nullptr;           // of each object among all; null if these are all
  dims origin = dims(3);

  [[nodiscard]] std::size_t row_of(std::size_t object) const {
    return rows != nullptr ? (*rows)[object] : object;
  }

  /// Each pixel's entry in a vector of reals for all objects, or 0 on the background.
  [[nodiscard]] term spread(const object_values& values, pixel_type real) const;
};

/// The objects of a label image and its channels, as their properties need them, whether they are
/// in one buffer or in tiles. Results are in the order of the ids.
class object_source {
 public:
  using value_maker = function_ref<array_ref(const object_part&)>;
  using column_maker = function_ref<std::vector<object_values>(const object_part&)>;

  object_source(std::string_view operation, const dims& shape, const voxel_spacing& spacing)
      : name(operation), extents(shape), pixel(operation, spacing, shape) {}
  object_source(const object_source&) = delete;
  object_source(object_source&&) = delete;
  object_source& operator=(const object_source&) = delete;
  object_source& operator=(object_source&&) = delete;
  virtual ~object_source() = default;

  [[nodiscard]] virtual std::size_t count() const = 0;
  [[nodiscard]] virtual object_values ids() const = 0;
  [[nodiscard]] virtual object_values pixel_counts() const = 0;

  [[nodiscard]] virtual pixel_type type_of(std::size_t channel) const = 0;
  [[nodiscard]] virtual value_range finite_range(std::size_t channel) const = 0;
  [[nodiscard]] virtual term otsu_level(std::size_t channel) const = 0;

  /// Of the values, of `type`, that `make` gives as a plain buffer.
  [[nodiscard]] virtual std::vector<label_statistics<3>> statistics(const dims& channels,
                                                                    pixel_type type,
                                                                    value_maker make) const = 0;

  /// Without a channel, what depends on intensities means nothing.
  [[nodiscard]] virtual std::vector<extended_label_statistics<3>> shapes(
      std::optional<std::size_t> channel) const = 0;

  [[nodiscard]] virtual object_outlines outlines(bool with_path) const = 0;

  /// So many columns, for `purpose`, from parts that hold whole objects.
  [[nodiscard]] virtual std::vector<object_values> of_whole_objects(std::string_view purpose,
                                                                    const dims& channels,
                                                                    std::size_t columns,
                                                                    column_maker make) const = 0;

  std::string_view name;
  dims extents;
  pixel_size pixel;
};

/// Of plain buffers.
class objects_in_array final : public object_source {
 public:
  objects_in_array(const operation& op, const array_ref& labels,
                   std::span<const array_ref> channels, const voxel_spacing& spacing)
      : object_source(op.name(), labels.extents, spacing),
        objects_(op, labels, pixel),
        channels_(channels) {}

  [[nodiscard]] std::size_t count() const override { return objects_.count(); }
  [[nodiscard]] CLESPAN_DECL object_values ids() const override;
  [[nodiscard]] CLESPAN_DECL object_values pixel_counts() const override;
  [[nodiscard]] pixel_type type_of(std::size_t channel) const override {
    return channels_[channel].type;
  }
  [[nodiscard]] value_range finite_range(std::size_t channel) const override {
    return finite_range_of(objects_.op, channels_[channel]);
  }
  [[nodiscard]] CLESPAN_DECL term otsu_level(std::size_t channel) const override;
  [[nodiscard]] std::vector<label_statistics<3>> statistics(const dims& channels,
                                                            pixel_type /*type*/,
                                                            value_maker make) const override {
    if (count() == 0) return {};
    return objects_.statistics(make({objects_, chosen(channels)}));
  }
  [[nodiscard]] CLESPAN_DECL std::vector<extended_label_statistics<3>> shapes(
      std::optional<std::size_t> channel) const override;
  [[nodiscard]] object_outlines outlines(bool with_path) const override {
    return measure_outlines(objects_, with_path);
  }
  [[nodiscard]] std::vector<object_values> of_whole_objects(std::string_view /*purpose*/,
                                                            const dims& channels,
                                                            std::size_t columns,
                                                            column_maker make) const override {
    return count() == 0 ? std::vector<object_values>(columns) : make({objects_, chosen(channels)});
  }

 private:
  [[nodiscard]] std::vector<array_ref> chosen(const dims& channels) const;

  labelled_objects objects_;
  std::span<const array_ref> channels_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/object_source.ipp>
#endif
