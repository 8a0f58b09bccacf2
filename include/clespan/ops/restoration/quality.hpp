#pragma once

#include <optional>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of peak_signal_noise_ratio().
struct psnr_options {
  /// The span of the values that a pixel can have. Without it, 255 if the reference has 8 bits, and
  /// else the span of its finite pixels.
  std::optional<double> data_range = std::nullopt;
};

/// The choices of structural_similarity().
struct ssim_options {
  std::optional<double> data_range = std::nullopt;  ///< As in psnr_options.
  whole<int> win_size = 7;                          ///< The side of a window: odd, from 3 to 255.
  /// A Gaussian of `sigma`, out to 3.5 sigma, in place of a window of `win_size`.
  bool gaussian_weights = false;
  double sigma = 1.5;
  bool use_sample_covariance = true;  ///< Divides by one less than the pixels of a window.
  double k1 = 0.01;                   ///< The part of the range below which means count little.
  double k2 = 0.03;                   ///< The same for deviations.
};

namespace detail {
double peak_signal_noise_ratio(call& call, const term& image, const psnr_options& options);
double structural_similarity(call& call, const term& image, const ssim_options& options);
void structural_similarity_map(const filter_call& call, const term& image,
                               const ssim_options& options);
}  // namespace detail

/// 10 log10(data_range^2 / mean_squared_error()), in decibels; infinite for equal images. NaN is
/// left out. Throws shape_error if the shapes differ or have no pixels, and argument_error unless
/// the range is above 0.
template <readable Reference, readable Image>
[[nodiscard]] double peak_signal_noise_ratio(const Reference& reference, const Image& image,
                                             const psnr_options& options = {}) {
  return detail::run_for_answer("peak_signal_noise_ratio", detail::peak_signal_noise_ratio,
                                reference, detail::of_rank_of<Reference>(image), options);
}
CLESPAN_EXPLAIN_MISTAKES(peak_signal_noise_ratio);

/// The mean structural similarity (SSIM) of the windows that lie within the images: 1 for equal
/// ones. Windows that hold NaN or infinity are left out. Throws shape_error if the shapes differ or
/// hold no window, and argument_error for a bad option or a range that is not above 0.
template <readable Reference, readable Image>
[[nodiscard]] double structural_similarity(const Reference& reference, const Image& image,
                                           const ssim_options& options = {}) {
  return detail::run_for_answer("structural_similarity", detail::structural_similarity,
                                detail::spatial(reference), detail::of_rank_of<Reference>(image),
                                options);
}
CLESPAN_EXPLAIN_MISTAKES(structural_similarity);

/// The structural similarity of the window around each pixel, with `src` as the reference and
/// border::reflect. The result is real. Throws as structural_similarity() does, but takes an image
/// that is smaller than a window.
CLESPAN_OPERATION(structural_similarity_map, (const Src& src, const readable_or_frames auto& image),
                  (const ssim_options& options = {}), returns<real_for<Src>>,
                  detail::structural_similarity_map, src, of_rank_of<Src>(image), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/restoration/impl/quality.ipp>
#endif
