#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/frame/call.hpp>

namespace clespan::detail {

/// Index i along an axis of the result shows index `start + step * i` along `source_axis`.
struct axis_map {
  std::size_t source_axis = 0;
  std::size_t count = 0;
  std::int64_t start = 0;
  std::int64_t step = 1;
};

/// What an index beyond the source shows. `wrap` is for indices below twice the extent.
enum class outside_rule : std::uint8_t { nearest, wrap, constant };

/// A layout operation: where each pixel of the result comes from.
struct index_map {
  /// The map that changes nothing. `extents` may have more leading ones than the array has.
  explicit index_map(dims extents);

  [[nodiscard]] dims result() const;

  dims source;
  std::vector<axis_map> axes;
  axis_map dropped;  // if its count is 1, an axis that the result lacks
  outside_rule outside = outside_rule::nearest;
  double value = 0;
};

/// `extents` with leading ones, up to `rank` axes.
dims with_rank(dims extents, std::size_t rank);

/// Fills `dst`, which may be any array of the map's result shape, from the plain buffer `src`.
void remap(const operation& op, array_ref src, const array_ref& dst, index_map map);

/// The first input of `user` into its output, with the pixels moved.
void remap(call& user, const index_map& map);

/// Swaps two axes.
index_map transpose_map(const dims& extents, std::size_t axis, std::size_t other);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/remap.ipp>
#endif
