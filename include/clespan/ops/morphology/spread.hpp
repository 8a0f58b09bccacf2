#pragma once

#include <cstdint>

#include <clespan/kernels/morphology.hpp>
#include <clespan/ops/filter/stencil.hpp>

namespace clespan {

/// The choices of the steps that spread labels to their neighbours.
struct spread_options {
  /// If not null, the call waits for the device and stores here whether any pixel changed.
  bool* changed = nullptr;
};

namespace detail {

enum class spread : std::uint8_t { least, greatest, greatest_into_zeros };

CLESPAN_HOST_CONTROL inline void spread_positive(const filter_call& call, spread rule,
                                                 connectivity neighbours,
                                                 const spread_options& options) {
  const array_ref flag = call.op.zeros(pixel_type::uint32, 1);
  const bool reports = options.changed != nullptr;
  filter_neighbours(call, {&kernels::neighbour_rules_cl, call.src.type}, "spread_positive",
                    rounding::toward_zero, {},
                    {call.reach(neighbours), cl_int{rule == spread::greatest_into_zeros},
                     cl_int{rule != spread::least}, cl_int{reports}, writes(flag)});
  if (reports) *options.changed = download<cl_uint>(call.op.line(), flag).front() != 0;
}

}  // namespace detail

/// Each nonzero pixel takes the least of itself and its positive neighbours; zeros stay. Throws
/// shape_error if the shapes differ.
template <readable Src, writable Dst>
void nonzero_minimum(const Src& src, Dst&& dst, connectivity neighbours = connectivity::box,
                     const spread_options& options = {}) {
  detail::spread_positive(detail::begin_filter("nonzero_minimum", src, dst), detail::spread::least,
                          neighbours, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto nonzero_minimum(const Src& src, connectivity neighbours = connectivity::box,
                                   const spread_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("nonzero_minimum", src);
  clespan::nonzero_minimum(src, dst, neighbours, options);
  return dst;
}

/// Each nonzero pixel takes the greatest of itself and its positive neighbours; zeros stay. Throws
/// shape_error if the shapes differ.
template <readable Src, writable Dst>
void nonzero_maximum(const Src& src, Dst&& dst, connectivity neighbours = connectivity::box,
                     const spread_options& options = {}) {
  detail::spread_positive(detail::begin_filter("nonzero_maximum", src, dst),
                          detail::spread::greatest, neighbours, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto nonzero_maximum(const Src& src, connectivity neighbours = connectivity::box,
                                   const spread_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("nonzero_maximum", src);
  clespan::nonzero_maximum(src, dst, neighbours, options);
  return dst;
}

/// Each zero takes its greatest positive neighbour, if it has one; other pixels stay. Throws
/// shape_error if the shapes differ.
template <readable Src, writable Dst>
void onlyzero_overwrite_maximum(const Src& src, Dst&& dst,
                                connectivity neighbours = connectivity::box,
                                const spread_options& options = {}) {
  detail::spread_positive(detail::begin_filter("onlyzero_overwrite_maximum", src, dst),
                          detail::spread::greatest_into_zeros, neighbours, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto onlyzero_overwrite_maximum(const Src& src,
                                              connectivity neighbours = connectivity::box,
                                              const spread_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("onlyzero_overwrite_maximum", src);
  clespan::onlyzero_overwrite_maximum(src, dst, neighbours, options);
  return dst;
}

}  // namespace clespan
