#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/ops/label/components.hpp>
#include <clespan/tiles/whole/pull.hpp>

namespace clespan {
namespace detail {

inline constexpr std::string_view labeling_name = "connected_component_labeling";

struct found_labels {
  volume_state volume;
  std::size_t count;
  std::vector<std::uint64_t> slice_areas;
};

/// Throws argument_error if there are more objects than `holder` can tell apart.
found_labels label_volume(std::string_view name, const volume_state& mask, connectivity neighbors,
                          pixel_type holder);

planned_tiles plan_labels(const volume_state& mask);

}  // namespace detail

/// The labels of a whole volume, which are in the scratch folder.
template <std::size_t Rank>
class tiled_labels : public tiled_volume<std::uint32_t, Rank> {
 public:
  /// The number of objects, which is also the highest label.
  [[nodiscard]] std::size_t count() const noexcept { return count_; }

  /// The number of labelled pixels at each z. Fewer than three axes are one slice.
  [[nodiscard]] const std::vector<std::uint64_t>& slice_areas() const noexcept {
    return slice_areas_;
  }

 private:
  friend struct detail::access;

  explicit tiled_labels(const detail::found_labels& found)
      : tiled_volume<std::uint32_t, Rank>(found.volume),
        count_(found.count),
        slice_areas_(found.slice_areas) {}

  std::size_t count_;
  std::vector<std::uint64_t> slice_areas_;
};

/// Finds the objects of a whole volume now, in one pass, and numbers them just as in an array.
/// Throws out_of_memory if the budget cannot hold one tile.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_labels<Rank> connected_component_labeling(
    const tiled_volume<T, Rank>& src, connectivity neighbors = connectivity::box) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  return detail::access::make<tiled_labels<Rank>>(detail::label_volume(
      detail::labeling_name, detail::state_of(src), neighbors, pixel_type::uint32));
}

/// As above, into a sink that a second pass fills as by pull(). Returns the number of objects.
/// Throws argument_error, before anything is written, if `dst`'s type cannot hold that.
template <class T, std::size_t Rank, tile_sink Sink>
std::size_t connected_component_labeling(const tiled_volume<T, Rank>& src, Sink&& dst,
                                         connectivity neighbors = connectivity::box) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  const detail::volume_ref sink = detail::sink_of_rank<Rank>(dst);
  detail::require_whole_sink(detail::labeling_name, detail::state_of(src), sink);
  const auto found =
      detail::label_volume(detail::labeling_name, detail::state_of(src), neighbors, sink.type);
  detail::pull_volume(detail::labeling_name, found.volume, sink);
  return found.count;
}

/// The tiles in which this process would start to label `src`, and their device memory, which
/// leaves room to measure and write the labels. It computes only probes, and throws out_of_memory
/// as connected_component_labeling() would, so it can refuse a budget before any long work.
template <class T, std::size_t Rank>
[[nodiscard]] tile_plan<Rank> plan_labeling(const tiled_volume<T, Rank>& src) {
  detail::require_spatial<tiled_volume<T, Rank>>();
  return detail::public_plan<Rank>(detail::plan_labels(detail::state_of(src)));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/components.ipp>
#endif
