#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include <clespan/ops/measure/statistics.hpp>
#include <clespan/tiles/whole/label_totals.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {
namespace detail {

/// One pass through a volume of labels, which fetches the intensities of each core beside it.
class tiled_measurement {
 public:
  tiled_measurement(const volume_state& labels, const volume_state& intensity,
                    const statistics_options& options);

  [[nodiscard]] std::vector<label_statistics<3>> rows();

 private:
  static constexpr std::string_view name = "labels_statistics";

  struct loaded_tile {
    const operation* op;
    array_ref pixels;
    array_ref labels;  // of the core
    tile_place place;
  };

  /// Appends the records of a part of the core, or if that fails none.
  void measure(const loaded_tile& tile, const box& part, std::vector<std::uint32_t>& records);

  array_ref intensities(const loaded_tile& tile, const box& part);

  array_ref intensities_with_halo(const loaded_tile& tile, const box& part, const dims& reach);

  volume_state labels_;
  const volume_state* intensity_;
  bool of_themselves_;
  bool with_background_;
  double voxel_volume_;
  label_totals totals_;
  std::mutex source_turn_;
  std::mutex halo_turn_;
  dims intensity_halo_;  // the widest that a tile has needed
};

}  // namespace detail

/// Measures each label of a whole volume in one pass, as for arrays. The rows equal those of
/// arrays; for real intensities, sums and what follows from them do so to rounding. The tile
/// options and the group are those of `labels`, and each process gets the whole table.
template <class Label, class Intensity, std::size_t Rank>
[[nodiscard]] std::vector<label_statistics<Rank>> labels_statistics(
    const tiled_volume<Label, Rank>& labels, const tiled_volume<Intensity, Rank>& intensity,
    const statistics_options& options = {}) {
  detail::require_labels_and_intensity<tiled_volume<Label, Rank>, tiled_volume<Intensity, Rank>>();
  return detail::rows_of_rank<Rank>(
      detail::tiled_measurement(detail::state_of(labels), detail::state_of(intensity), options)
          .rows());
}

/// As above, with the labels themselves as the intensity.
template <class Label, std::size_t Rank>
[[nodiscard]] std::vector<label_statistics<Rank>> labels_statistics(
    const tiled_volume<Label, Rank>& labels, const statistics_options& options = {}) {
  return clespan::labels_statistics(labels, labels, options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/statistics.ipp>
#endif
