#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <clespan/engines/border.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/kernels/frequency.hpp>
#include <clespan/ops/registration/impl/common.hpp>

namespace clespan::detail {

/// The shape of the half spectrum of a real array, with real and imaginary is_margin in turn.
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

enum class fft_direction : std::uint8_t { forward, inverse };

/// Between a real array of `extents` and its half spectrum, in a plain buffer of the latter's
/// shape. If the linker misses this function, no source file defines CLESPAN_FFT_IMPLEMENTATION.
void transform_in_place(const operation& op, const array_ref& values, const dims& extents,
                        fft_direction direction);

/// Real arrays of one shape, kept in rows that are long enough to be transformed in place, and the
/// arithmetic between transforms.
class fourier_grid {
 public:
  fourier_grid(const operation& op, pixel_type real, const dims& extents)
      : op_(&op), real_(real), extents_(extents), stored_(spectrum_extents(extents)) {}

  [[nodiscard]] const dims& extents() const { return extents_; }
  [[nodiscard]] array_ref blank() const { return op_->temporary(real_, stored_); }

  /// The plain buffer `src` from `start` on, with its border around it.
  [[nodiscard]] array_ref embed(const array_ref& src, const dims& start,
                                const filter_options& outside) const {
    return place(src, start, dims(start.size()), outside);
  }

  /// The plain buffer `kernel` with its pixel extent / 2 at the origin, wrapped around.
  [[nodiscard]] array_ref embed_kernel(const array_ref& kernel) const {
    dims centre = kernel.extents;
    for (std::size_t& index : centre) index /= 2;
    return place(kernel, dims(centre.size()), centre, {border::constant});
  }

  /// Undoes embed(), into any array of `shape`.
  void extract(const array_ref& values, const dims& start, const array_ref& dst) const {
    store(*op_, box_of(values, start, dst.extents, op_->name()), dst);
  }

  void multiply(const array_ref& spectrum, const array_ref& factors, bool conjugate) const {
    run("multiply_spectra", spectrum.size() / 2,
        {writes(spectrum), reads(factors), static_cast<cl_long>(spectrum.size() / 2),
         cl_int{conjugate ? -1 : 1}});
  }

  /// Multiplies the spectrum of the real `values`, and takes them back.
  void filter(const array_ref& values, const array_ref& factors, bool conjugate) const {
    transform_in_place(*op_, values, extents_, fft_direction::forward);
    multiply(values, factors, conjugate);
    transform_in_place(*op_, values, extents_, fft_direction::inverse);
  }

  /// blurred = observed / blurred, or 0 where that is not positive or nothing was observed (NaN).
  void divide(const array_ref& observed, const array_ref& blurred) const {
    run("divide_observed", blurred.size(),
        {writes(blurred), reads(observed), static_cast<cl_long>(blurred.size())});
  }

  /// Turns `correction` into the next estimate. `coverage` is the share of each pixel's light that
  /// was observed, and `normalization` may be empty.
  void correct(const array_ref& correction, const array_ref& estimate, const array_ref& coverage,
               const array_ref& normalization, double regularization, double z_spacing) const {
    const bool normalizes = normalization.size() > 0;
    run("correct_estimate", estimate.size(),
        {writes(correction), reads(estimate), reads(coverage),
         reads(normalizes ? normalization : estimate), static_cast<cl_int>(normalizes),
         static_cast<cl_long>(estimate.size()), size_argument(), static_cast<float>(regularization),
         static_cast<float>(z_spacing)});
  }

  /// Turns the spectrum of a point spread function into Wiener's filter. Returns the filter that
  /// gives by how much a restored image, blurred again, misses the observed one.
  [[nodiscard]] array_ref make_wiener_filter(const array_ref& spectrum, double balance) const {
    array_ref misfit = blank();
    run("make_wiener_filter", spectrum.size() / 2,
        {writes(spectrum), writes(misfit), static_cast<cl_long>(spectrum.size() / 2),
         size_argument(), pixel_argument(real_, balance)});
    return misfit;
  }

  /// Joins the opposite edges of an image at the origin smoothly. Returns a mask of the margin.
  [[nodiscard]] array_ref fade_margins(const array_ref& values, const dims& image) const {
    array_ref is_margin = op_->temporary(pixel_type::uint8, stored_);
    run("fade_margins", values.size(),
        {writes(values), writes(is_margin), static_cast<cl_long>(values.size()), size_argument(),
         xyz_argument(image, 1)});
    return is_margin;
  }

  /// The Laplacian of a buffer of floats, at the origin, with no trace of its edge or of NaN.
  [[nodiscard]] array_ref embed_laplacian(const array_ref& src) const {
    array_ref values = blank();
    static_cast<void>(op_->volume_of(values));
    run("place_laplacian", values.size(),
        {reads(src), writes(values), static_cast<cl_long>(values.size()), size_argument(),
         xyz_argument(src.extents, 1)});
    return values;
  }

  /// From the spectra of two such Laplacians, that of the images' sharpened correlation.
  void whiten_cross_spectrum(const array_ref& spectrum, const array_ref& other) const {
    run("whiten_cross_spectrum", spectrum.size() / 2,
        {writes(spectrum), reads(other), static_cast<cl_long>(spectrum.size() / 2),
         size_argument()});
  }

  /// The extents, x first, and then the length of a stored row.
  [[nodiscard]] argument size_argument() const { return xyz_argument(extents_, 1, stored_.back()); }

 private:
  [[nodiscard]] array_ref place(const array_ref& src, const dims& start, const dims& turn,
                                const filter_options& outside) const {
    array_ref values = blank();
    static_cast<void>(op_->volume_of(values));
    run("place_in_grid", values.size(),
        {reads(src), writes(values), static_cast<cl_long>(values.size()), size_argument(),
         xyz_argument(src.extents, 1), xyz_argument(start, 0), xyz_argument(turn, 0),
         pixel_argument(real_, outside.constant)},
        border_macros(outside.border).type("SRC", src.type));
    return values;
  }

  void run(
      std::string_view kernel, std::size_t count, std::initializer_list<argument> arguments,
      macros definitions = border_macros(border::constant).type("SRC", pixel_type::float32)) const {
    const std::size_t chunk = op_->tuning().spectrum_block;
    definitions.type("REAL", real_).set("CHUNK", chunk);
    op_->run(op_->build({&kernels::border_cl, &kernels::spectra_cl}, definitions), kernel,
             divide_up(count, chunk), arguments);
  }

  const operation* op_;
  pixel_type real_;
  dims extents_;
  dims stored_;
};

}  // namespace clespan::detail
