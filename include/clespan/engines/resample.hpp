#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/engines/remap.hpp>
#include <clespan/kernels/transform.hpp>
#include <clespan/launch/parts.hpp>
#include <clespan/ops/transform/affine_map.hpp>

namespace clespan {

/// How a value between pixel centres is found. Everything outside the source is 0.
enum class interpolation : std::uint8_t {
  nearest,  ///< The pixel that covers the position, which suits labels.
  linear,   ///< Weights two pixels along each axis.
  cubic     ///< The cubic spline through the pixels: scipy's order 3, in mode "grid-constant".
};

namespace detail {

/// A transform operation: where each pixel of the result is sampled.
struct sampling {
  std::string_view name;
  dims result;
  affine_map position;  // from an index of the result to one of the source
  interpolation method = interpolation::nearest;
  vector3 lean{};  // for oblique planes: see sample_volume in the kernel
};

void require_finite_values(std::string_view operation, std::string_view name,
                           std::span<const double> values);

/// The pixels that cover `length`: to nearest, with halves going up despite rounding errors, and at
/// least one unless it is 0.
std::size_t covering_extent(std::string_view operation, double length);

/// Samples for `forward`, which maps the source onto the result where pixel i covers [i, i + 1).
/// With `resize`, the result is the bounding box of the mapped source.
sampling sampling_of(std::string_view name, const dims& extents, affine_map forward,
                     interpolation method, bool resize);

/// A sampling in the fixed point that the kernel works in, x first.
struct fixed_sampling {
  explicit fixed_sampling(const sampling& plan);

  using long4 = std::array<cl_long, 4>;
  long4 origin{};
  std::array<long4, 3> per_step{};
  std::array<cl_int, 4> exact{};  // whether every position along an axis is a pixel's centre
  std::array<cl_float, 2> lean{};
  cl_int bits = 0;
  interpolation method = interpolation::nearest;
  bool skewed = false;
  bool planar = false;
};

void resample(const array_ref& source, const array_ref& dst, const sampling& plan);

template <class Src, class Dst>
void resample_into(const Src& src, const Dst& dst, const sampling& plan) {
  require_same_rank<Src, Dst>();
  resample(ref_of(src), ref_of(dst), plan);
}

template <class T, class Src>
auto resampled(const Src& src, const sampling& plan) {
  const array_ref& in = ref_of(src);
  auto dst = create_result<chosen_or<T, pixel_of<Src>>, Src::rank()>(plan.name, in, plan.result);
  resample(in, ref_of(dst), plan);
  return dst;
}

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/resample.ipp>
#endif
