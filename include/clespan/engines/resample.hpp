#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/base/interpolation.hpp>
#include <clespan/engines/affine_map.hpp>
#include <clespan/frame/call.hpp>

namespace clespan::detail {

/// How a transform reads its source. See affine_options.
struct reading {
  interpolation method = interpolation::nearest;
  std::optional<border> edge{};
  double constant = 0;
  bool antialias = true;
};

/// A transform operation: where each pixel of the result is sampled.
struct sampling {
  dims result;
  affine_map position;  // from an index of the result to one of the source
  interpolation method = interpolation::nearest;
  filter_options outside{border::constant};
  vector3 shrinkage{1, 1, 1};  // the source's pixels along each axis that go into one of the result
  vector3 lean{};              // for oblique planes: see sample_volume in the kernel
};

/// The pixels that cover `length`: to nearest, with halves going up despite rounding errors, and at
/// least one unless it is 0.
std::size_t covering_extent(std::string_view operation, double length);

/// Samples for `forward`, which maps the source onto the result where pixel i covers [i, i + 1).
/// The result has the shape `size`, or if that is empty the source's, or with `resize` that of the
/// bounding box of the mapped source.
sampling sampling_of(const call& call, affine_map forward, const reading& how, bool resize,
                     const dims& size = {});

/// Writes the call's output.
void resample(call& call, sampling plan);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/resample.ipp>
#endif
