#pragma once

#include <array>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/kernels/restoration.hpp>
#include <clespan/ops/reduce/similarity.hpp>
#include <clespan/ops/restoration/impl/padded_image.hpp>
#include <clespan/ops/restoration/impl/parameters.hpp>
#include <clespan/ops/restoration/quality.hpp>

namespace clespan::detail {

/// Tiles first try their work on a few made-up pixels, which must not be refused for what they
/// lack.
CLESPAN_DECL bool is_probing_tile() {
  const reach_observer* observer = reach_observer::current();
  return observer != nullptr && observer->is_probe;
}

// The range of a wider type says nothing: few cameras fill it, and any two images would seem alike.
CLESPAN_DECL double data_range_of(const operation& op, const term& reference,
                                  std::optional<double> given) {
  if (given) {
    require_from_to(op, "data_range", *given, DBL_MIN, DBL_MAX);
    return *given;
  }
  if (facts(reference.type()).bytes == 1) return 255;
  const value_range range = finite_range_of(op, reference);
  const double span = range.greatest.real - range.least.real;
  if (span == 0) {
    if (is_probing_tile()) return 1;
    fail<argument_error>({op.name(), ": the reference is flat, so data_range must be given"});
  }
  return span;
}

CLESPAN_DECL double peak_signal_noise_ratio(call& call, const term& image,
                                            const psnr_options& options) {
  call.needs_whole_image();
  require_shape(call.op.name(), "image", image.extents(), call.extents());
  require_pixels(call.op, call.extents());
  const double range = data_range_of(call.op, call.values(), options.data_range);
  return (20 * std::log10(range)) - (10 * std::log10(mean_squared_error(call, image)));
}

/// The weights of a window along one axis. Checks all the options but the range.
CLESPAN_DECL axis_weights similarity_window(const operation& op, const ssim_options& options) {
  constexpr int widest = 255;
  constexpr double truncate = 3.5;
  require_from_to(op, "k1", options.k1, 1e-12, 1);
  require_from_to(op, "k2", options.k2, 1e-12, 1);
  if (options.gaussian_weights) {
    require_from_to(op, "sigma", options.sigma, 0.25, 36);
    return gaussian_weights(options.sigma,
                            static_cast<std::size_t>(std::lround(truncate * options.sigma)));
  }
  const int size = options.win_size.value(op.name());
  require_from_to(op, "win_size", size, 3, widest);
  if (size % 2 == 0) fail<argument_error>({op.name(), ": win_size is ", size, ", but must be odd"});
  return axis_weights(static_cast<std::size_t>(size), 1.0 / size);
}

/// All three are plain buffers without axes of extent 1, and `dst` has reals.
CLESPAN_DECL void compare_windows(const operation& op, const array_ref& reference,
                                  const array_ref& image, const array_ref& dst,
                                  const axis_weights& window, const ssim_options& options) {
  const pixel_type real = dst.type;
  const std::size_t rank = reference.extents.size();
  const auto side = static_cast<cl_int>(window.size());
  const double pixels = std::pow(side, static_cast<double>(rank));
  const double range = data_range_of(op, reference, options.data_range);
  const double unit = unit_for(real, range);
  // A smaller floor does what greater variances would.
  const double sample = options.use_sample_covariance ? (pixels - 1) / pixels : 1;

  std::vector<double> listed = window;
  listed.push_back(1);  // for the axes that the images lack
  std::array<cl_int, 3> margin{};
  int4 start{side, side, side, 0};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    margin.at(axis) = side / 2;
    start[axis] = 0;
  }
  const array_ref weights = upload_reals(op, real, listed);
  // The windows of a cell must share a pixel.
  const cl_int rows = side > 3 ? 4 : 2;
  const padded_image::cell each{rows, op.tuning().has_many_registers ? rows : 2};
  const padded_image other(op, image, real, margin, {border::reflect}, each);
  const padded_image padded(op, reference, real, margin, {border::reflect}, each);
  padded.run(
      kernels::structural_similarity_cl, {}, "structural_similarity", dst,
      2 * static_cast<std::uint64_t>(pixels),
      {padded.layout(), reads(other.pixels()), reads(weights), vector_argument(start),
       pixel_argument(real, unit), finite_argument(real, std::pow(options.k1 * range * unit, 2)),
       finite_argument(real, sample * std::pow(options.k2 * range * unit, 2))});
}

/// Float cannot tell close integers of 32 bits apart.
CLESPAN_DECL pixel_type real_for_both(const operation& op, pixel_type a, pixel_type b) {
  return real_type({op.working_real(a, b), op.working_real(b, a)});
}

CLESPAN_DECL double structural_similarity(call& call, const term& image,
                                          const ssim_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const axis_weights window = similarity_window(op, options);
  const array_ref other = squeezed(call.input_like_src("image", image));
  dims inner = other.extents;
  for (std::size_t& extent : inner) {
    if (extent < window.size()) {
      if (is_probing_tile()) return 1;
      fail<shape_error>({op.name(), ": shape ", call.extents(), " holds no window of side ",
                         window.size(), "; lower win_size or sigma"});
    }
    extent -= window.size() - 1;
  }
  dims origin = inner;
  for (std::size_t& first : origin) first = window.size() / 2;
  const array_ref map =
      op.temporary(real_for_both(op, call.values().type(), other.type), other.extents);
  compare_windows(op, squeezed(call.src()), other, map, window, options);
  return reduction(op, box_of(map, origin, inner, op.name()), statistic::mean)
      .skip_nan()
      .real_number();
}

CLESPAN_DECL void structural_similarity_map(const filter_call& call, const term& image,
                                            const ssim_options& options) {
  const axis_weights window = similarity_window(call.op, options);
  if (options.data_range || call.src.pixel_bytes() == 1) {
    call.user->reaches(static_cast<double>(window.size()) / 2, border::reflect);
  } else {
    call.user->needs_whole_image();
  }
  const array_ref other = call.input("image", image);
  const pixel_type real =
      real_type({real_for_both(call.op, call.src.type, other.type), call.real_type()});
  call.write_as(real, rounding::to_nearest, [&](const array_ref& out) {
    compare_windows(call.op, call.src, other, out, window, options);
  });
}

}  // namespace clespan::detail
