#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <clespan/engines/remap.hpp>
#include <clespan/kernels/frequency.hpp>

namespace clespan::detail {

/// The shape of the half spectrum of a real array, with real and imaginary parts in turn.
inline dims spectrum_extents(dims extents) {
  if (extents.back() > 0) extents.back() = 2 * ((extents.back() / 2) + 1);
  return extents;
}

/// The next extents whose only factors are 2, 3, 5 and 7. VkFFT needs a long row to be even.
inline dims smooth_extents(dims extents) {
  const auto is_smooth = [](std::size_t extent) {
    for (const std::size_t factor : {2U, 3U, 5U, 7U}) {
      while (extent > 1 && extent % factor == 0) extent /= factor;
    }
    return extent <= 1;
  };
  for (std::size_t& extent : extents) {
    while (!is_smooth(extent)) ++extent;
  }
  constexpr std::size_t widest_odd = 4096;
  std::size_t& width = extents.back();
  while (width > widest_odd && (width % 2 != 0 || !is_smooth(width))) ++width;
  return extents;
}

/// Real arrays of one shape, kept in rows that are long enough to be transformed in place, and the
/// arithmetic between transforms.
class fourier_grid {
 public:
  fourier_grid(const operation& op, pixel_type real, const dims& extents)
      : op_(&op), real_(real), extents_(extents), stored_(spectrum_extents(extents)) {}

  [[nodiscard]] const dims& extents() const { return extents_; }
  [[nodiscard]] array_ref blank() const { return op_->temporary(real_, stored_); }

  /// The plain buffer `src` in the middle of the grid, with `value` around it.
  [[nodiscard]] array_ref embed(const array_ref& src, double value = 0) const {
    index_map map = pad_map(src.extents, extents_, true);
    map.value = value;
    return stored(src, map);
  }

  /// The plain buffer `kernel` with its pixel (extent - 1) / 2 at the origin, wrapped around.
  [[nodiscard]] array_ref embed_kernel(const array_ref& kernel) const {
    const array_ref padded = op_->temporary(real_, extents_);
    remap(*op_, kernel, padded, pad_map(kernel.extents, extents_, false));
    index_map map(op_->name(), extents_);
    map.outside = outside_rule::wrap;
    for (axis_map& axis : map.axes) {
      axis.start = static_cast<std::int64_t>((kernel.extents[axis.source_axis] - 1) / 2);
    }
    return stored(padded, map);
  }

  /// Undoes embed(). An integer `dst` is rounded.
  void extract(const array_ref& values, const array_ref& dst) const {
    index_map map = unpad_map(extents_, dst.extents, true);
    map.source = stored_;
    const array_ref out = dst.type == real_ ? dst : op_->temporary(real_, dst.extents);
    remap(*op_, values, out, map);
    if (dst.type != real_) convert_pixels(*op_, out, dst, rounding::to_nearest);
  }

  void multiply(const array_ref& spectrum, const array_ref& factors, bool conjugate) const {
    run("multiply_spectra", spectrum.size() / 2,
        {writes(spectrum), reads(factors), static_cast<cl_long>(spectrum.size() / 2),
         cl_int{conjugate ? -1 : 1}});
  }

  /// blurred = observed / blurred, or 0 where that is not positive.
  void divide(const array_ref& observed, const array_ref& blurred) const {
    run("divide_observed", blurred.size(),
        {writes(blurred), reads(observed), static_cast<cl_long>(blurred.size())});
  }

  /// Turns `correction` into the next estimate. `normalization` may be empty.
  void correct(const array_ref& correction, const array_ref& estimate,
               const array_ref& normalization, double regularization, double z_spacing) const {
    const auto [width, height, depth] = xyz_of(extents_);
    const std::array size{static_cast<cl_int>(width), static_cast<cl_int>(height),
                          static_cast<cl_int>(depth), static_cast<cl_int>(stored_.back())};
    const bool normalizes = normalization.size() > 0;
    run("correct_estimate", estimate.size(),
        {writes(correction), reads(estimate), reads(normalizes ? normalization : estimate),
         static_cast<cl_int>(normalizes), static_cast<cl_long>(estimate.size()),
         vector_argument(size), static_cast<float>(regularization), static_cast<float>(z_spacing)});
  }

 private:
  [[nodiscard]] array_ref stored(const array_ref& src, index_map map) const {
    map.axes.back().count = stored_.back();
    array_ref values = blank();
    remap(*op_, src, values, map);
    return values;
  }

  void run(std::string_view kernel, std::size_t count,
           std::initializer_list<argument> arguments) const {
    const std::size_t chunk = op_->tuning().spectrum_block;
    macros definitions;
    definitions.type("REAL", real_).set("CHUNK", chunk);
    op_->run(op_->build({&kernels::spectra_cl}, definitions), kernel, divide_up(count, chunk),
             arguments);
  }

  const operation* op_;
  pixel_type real_;
  dims extents_;
  dims stored_;
};

}  // namespace clespan::detail
