#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/engines/affine_map.hpp>
#include <clespan/engines/interpolator.hpp>
#include <clespan/frame/call.hpp>

namespace clespan::detail {

/// How a transform reads its source. See affine_options.
struct reading {
  interpolation method = interpolation::nearest;
  std::optional<border> edge{};
  double constant = 0;
  bool antialias = true;
  bool ends_at_centers = false;
};

/// What an operation resamples.
struct sampled_image {
  sampled_image(std::string_view operation, const dims& shape) : name(operation), extents(shape) {}
  sampled_image(const call& user) : sampled_image(user.op.name(), user.extents()) {}

  std::string_view name;
  const dims& extents;
};

/// scipy's Gaussian, which scikit-image smooths with.
struct gaussian_smoothing {
  vector3 sigma{};
  filter_options edge;

  /// From a plain buffer into any array of its shape.
  void run(const operation& op, const array_ref& src, const array_ref& dst) const;
};

/// A transform operation: where each pixel of the result is sampled.
struct sampling {
  dims result;
  affine_map position;  // from an index of the result to one of the source
  interpolation method = interpolation::nearest;
  surroundings outside{};
  vector3 shrinkage{1, 1, 1};  // the source's pixels along each axis that go into one of the result
  vector3 lean{};              // for oblique planes: see sample_volume in the kernel
  std::optional<gaussian_smoothing> gaussian{};  // in place of the triangle for the shrinkage
};

/// The pixels that cover `length`: to nearest, with halves going up despite rounding errors, and at
/// least one unless it is 0.
std::size_t covering_extent(std::string_view operation, double length);

/// Samples for `forward`, which maps the source onto the result where pixel i covers [i, i + 1).
/// The result has the shape `size`, or if that is empty the source's, or with `resize` that of the
/// bounding box of the mapped source.
sampling sampling_of(const sampled_image& src, affine_map forward, const reading& how, bool resize,
                     const dims& size = {});

/// Throws argument_error if a plan reaches too far, or its constant does not suit it.
void require_samplable(std::string_view name, const sampling& plan);

/// How far from a position the pixels of the source lie that its sample depends on.
vector3 sampling_margins(const sampling& plan, const dims& source);

/// Where a part of the source and a part of the result begin.
struct sampling_window {
  dims source;  // the shape of the whole
  dims from;
  dims to;
};

/// Fills any array from a plain buffer that has all the pixels which it depends on.
void sample(const operation& op, sampling plan, array_ref src, const array_ref& dst,
            const sampling_window& window);

/// Writes the call's output.
void resample(call& call, const sampling& plan);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/resample.ipp>
#endif
