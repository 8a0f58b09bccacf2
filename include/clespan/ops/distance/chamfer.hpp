#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// How the steps between two pixels are counted.
enum class chamfer_metric : std::uint8_t {
  chessboard,  ///< The greatest of the distances along the axes.
  taxicab      ///< Their sum.
};

namespace detail {
void distance_transform_cdt(const filter_call& call, chamfer_metric metric);
}  // namespace detail

/// The number of steps from each pixel to the nearest zero of `src`. If it has none, that is
/// infinity, or an integer type's greatest value. What lies outside the array does not count as
/// zero. Throws shape_error if the shapes differ.
CLESPAN_OPERATION(distance_transform_cdt, (const Src& src),
                  (chamfer_metric metric = chamfer_metric::chessboard), returns<std::uint32_t>,
                  detail::distance_transform_cdt, src, metric);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/distance/impl/chamfer.ipp>
#endif
