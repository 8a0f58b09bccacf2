#pragma once

#include <cstdint>

#include <clespan/engines/components.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/threshold.hpp>

namespace clespan {

/// gaussian_blur(), threshold_otsu() and connected_component_labeling() with connectivity::box, in
/// turn. Throws as they do.
template <readable Src, writable Dst>
void gauss_otsu_labeling(const Src& src, Dst&& dst,
                         const per_axis<double, Src::rank()>& outline_sigma = 0) {
  detail::require_spatial<Src>();
  using real = detail::real_for<Src>;
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("gauss_otsu_labeling", out);
  const detail::array_ref in = detail::matching_input(op, src, dst);
  const detail::array_ref blurred = op.temporary(pixel_type_of<real>, out.extents);
  detail::blur(op, in, blurred, outline_sigma.values());
  const detail::array_ref mask = op.temporary(pixel_type::uint8, out.extents);
  detail::otsu_mask(op, blurred, mask);
  detail::label_components(op, mask, out, connectivity::box);
}

/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto gauss_otsu_labeling(const Src& src,
                                       const per_axis<double, Src::rank()>& outline_sigma = 0) {
  auto dst = detail::create_result<std::uint32_t>("gauss_otsu_labeling", src);
  clespan::gauss_otsu_labeling(src, dst, outline_sigma);
  return dst;
}

}  // namespace clespan
