#pragma once

#include <cstdint>

#include <clespan/engines/components.hpp>
#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/kernels/flood.hpp>

namespace clespan {
namespace detail {

void fill_holes(const term& src, const array_ref& dst, connectivity neighbors);

}  // namespace detail

/// 1 on non-zero pixels, and on zeros that no path of zeros joins to the array's edge; else 0.
/// `neighbors` is the connectivity of those paths. An axis of length 1 puts every pixel on the
/// edge. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void binary_fill_holes(const Src& src, Dst&& dst, connectivity neighbors = connectivity::sphere) {
  detail::require_spatial<Src>();
  detail::require_same_rank<Src, Dst>();
  detail::fill_holes(detail::term_of(src), detail::ref_of(dst), neighbors);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_fill_holes(const Src& src,
                                     connectivity neighbors = connectivity::sphere) {
  auto dst = detail::create_result<std::uint8_t>("binary_fill_holes", src);
  clespan::binary_fill_holes(src, dst, neighbors);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/holes.ipp>
#endif
