#pragma once

#include <clespan/ops/morphology/steps.hpp>

namespace clespan {

/// The least of the pixel and those under the nonzero elements of `footprint`, whose element at
/// extent / 2 lies on the pixel. NaN is skipped. Throws shape_error if `src` and `dst` differ in
/// shape or the footprint is empty, and argument_error if it has more than 2^22 pixels.
template <readable Src, readable Footprint, writable Dst>
void erosion(const Src& src, const Footprint& footprint, Dst&& dst,
             const filter_options& options = {}) {
  detail::require_same_rank<Src, Footprint>();
  detail::morph_by_array(detail::begin_filter("erosion", src, dst), detail::morphology::erode,
                         detail::ref_of(footprint), options);
}

/// As above, into a new array of the same pixel type.
template <readable Src, readable Footprint>
[[nodiscard]] auto erosion(const Src& src, const Footprint& footprint,
                           const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("erosion", src);
  clespan::erosion(src, footprint, dst, options);
  return dst;
}

/// The greatest of the pixels that erosion() looks at; the footprint is not mirrored.
template <readable Src, readable Footprint, writable Dst>
void dilation(const Src& src, const Footprint& footprint, Dst&& dst,
              const filter_options& options = {}) {
  detail::require_same_rank<Src, Footprint>();
  detail::morph_by_array(detail::begin_filter("dilation", src, dst), detail::morphology::dilate,
                         detail::ref_of(footprint), options);
}

/// As above, into a new array of the same pixel type.
template <readable Src, readable Footprint>
[[nodiscard]] auto dilation(const Src& src, const Footprint& footprint,
                            const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("dilation", src);
  clespan::dilation(src, footprint, dst, options);
  return dst;
}

/// erosion(), then dilation() with the footprint mirrored.
template <readable Src, readable Footprint, writable Dst>
void opening(const Src& src, const Footprint& footprint, Dst&& dst,
             const filter_options& options = {}) {
  detail::require_same_rank<Src, Footprint>();
  detail::morph_by_array(detail::begin_filter("opening", src, dst), detail::morphology::open,
                         detail::ref_of(footprint), options);
}

/// As above, into a new array of the same pixel type.
template <readable Src, readable Footprint>
[[nodiscard]] auto opening(const Src& src, const Footprint& footprint,
                           const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("opening", src);
  clespan::opening(src, footprint, dst, options);
  return dst;
}

/// dilation(), then erosion() with the footprint mirrored.
template <readable Src, readable Footprint, writable Dst>
void closing(const Src& src, const Footprint& footprint, Dst&& dst,
             const filter_options& options = {}) {
  detail::require_same_rank<Src, Footprint>();
  detail::morph_by_array(detail::begin_filter("closing", src, dst), detail::morphology::close,
                         detail::ref_of(footprint), options);
}

/// As above, into a new array of the same pixel type.
template <readable Src, readable Footprint>
[[nodiscard]] auto closing(const Src& src, const Footprint& footprint,
                           const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("closing", src);
  clespan::closing(src, footprint, dst, options);
  return dst;
}

}  // namespace clespan
