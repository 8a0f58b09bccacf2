#pragma once

/// \file
/// Fourier transforms on VkFFT, and convolution, deconvolution and registration by them. Exactly
/// one source file of a program defines CLESPAN_FFT_IMPLEMENTATION before it includes this header;
/// only that file compiles VkFFT. All work in float, or in double for double pixels.

#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include <clespan/array/transfer.hpp>
#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/registration/match_template.hpp>
#include <clespan/tiles/whole/steps.hpp>

namespace clespan {

/// The options of convolve_fft().
struct convolve_fft_options {
  bool correlate = false;  ///< Slides the kernel as it is, without mirroring it.
  clespan::border border = clespan::border::nearest;  ///< What lies beyond the edge.
  double constant = 0;  ///< The value beyond the edge for border::constant.
};

/// The options of deconvolve_fft(). The arrays, if given, have the shape of the source.
template <std::size_t Rank>
struct deconvolve_fft_options {
  int iterations = 100;       ///< Of Richardson and Lucy's update.
  double regularization = 0;  ///< The weight of total variation; about 0.001 smooths gently.
  double z_spacing = 3;       ///< For total variation: the distance of planes, in pixels of x.
  device_view<const float, Rank> normalization{};   ///< Divides each estimate, where 1e-5 or more.
  device_view<const float, Rank> first_estimate{};  ///< By default, the mean of the source.
};

/// The options of wiener().
struct wiener_options {
  bool periodic = false;  ///< Takes the image to wrap around, as scikit-image does.
  /// Otherwise, the steps that fit what lies beyond the edge to the image.
  int edge_iterations = 8;
};

/// The options of phase_cross_correlation().
struct phase_cross_correlation_options {
  int upsample_factor = 100;    ///< The shift is rounded to a multiple of 1 over this.
  double overlap_ratio = 0.05;  ///< The least share of their pixels that the images have in common.
};

/// The answer of phase_cross_correlation().
template <std::size_t Rank>
struct image_shift {
  /// What translate() needs to lay the moving image on the reference, in the order of the shape.
  std::array<double, Rank> shift{};
  /// Pearson's, of the lightly smoothed images where they then overlap; 0 if either is flat.
  double correlation = 0;
};

namespace detail {

/// deconvolve_fft_options without its rank.
struct deconvolution {
  int iterations;
  double regularization;
  double z_spacing;
  array_ref normalization;
  array_ref first_estimate;
};

void require_valid(std::string_view name, const deconvolution& options);

void fft(call& call);
void ifft(call& call, const dims& size);
void convolve_fft(const filter_call& call, const term& kernel, const convolve_fft_options& options);
void deconvolve_fft(const filter_call& call, const term& psf, const deconvolution& options);
void wiener(const filter_call& call, const term& psf, double balance,
            const wiener_options& options);
void match_template_fft(call& call, const term& pattern, const match_template_options& options);
double phase_cross_correlation(call& call, const term& moving,
                               const phase_cross_correlation_options& options,
                               std::span<double> shift);

}  // namespace detail

/// The half spectrum of a real array, as NumPy's rfftn: a row of width w becomes w / 2 + 1 complex
/// numbers, each stored as its real and its imaginary part. Throws unsupported_error for a shape
/// that VkFFT cannot transform.
CLESPAN_OPERATION(fft, (const Src& src), (), returns<real_for<Src>>, detail::fft, spatial(src));

/// Undoes fft(). Two widths share each shape of spectrum, and `size` says which it was.
CLESPAN_OPERATION(ifft, (const Src& src), (const shape<Src::rank()>& size), returns<real_for<Src>>,
                  detail::ifft, spatial(src), size);

/// As above, with the size of `dst`.
template <readable Src, writable Dst>
void ifft(const Src& src, Dst&& dst) {
  clespan::ifft(src, dst, dst.shape());
}

/// What convolve() gives, to rounding, in a time that hardly grows with the kernel. An infinite
/// pixel counts as NaN. Throws shape_error if the kernel is empty.
CLESPAN_OPERATION(convolve_fft, (const Src& src, const readable_or_frames auto& kernel),
                  (const convolve_fft_options& options = {}), returns<real_for<Src>>,
                  detail::convolve_fft, src, of_rank_of<Src>(kernel), options);

/// Richardson and Lucy's estimate of what gives `src` when it is convolved with `psf`, which is
/// scaled to sum to 1. Nothing is assumed of what lies beyond the edge, or of pixels that are not
/// finite; negative ones count as 0. Throws argument_error for an option out of range, or unless
/// the sum of `psf` is positive.
CLESPAN_OPERATION(deconvolve_fft, (const Src& src, const readable_or_frames auto& psf),
                  (const deconvolve_fft_options<Src::rank()>& options = {}), returns<real_for<Src>>,
                  detail::deconvolve_fft, src, of_rank_of<Src>(psf),
                  deconvolution{options.iterations, options.regularization, options.z_spacing,
                                ref_of(options.normalization), ref_of(options.first_estimate)});

/// Wiener's deconvolution: the image that gives `src` most nearly when it is convolved with `psf`,
/// which is scaled to sum to 1, at a penalty of `balance` times its squared Laplacian. Throws
/// argument_error for a parameter out of range, or a pixel that is not finite.
CLESPAN_OPERATION(wiener, (const Src& src, const readable_or_frames auto& psf),
                  (double balance, const wiener_options& options = {}), returns<real_for<Src>>,
                  detail::wiener, src, of_rank_of<Src>(psf), balance, options);

/// What match_template() gives, in a time that hardly grows with the pattern. Its rounding errors
/// are in proportion to the deviation of the whole image.
CLESPAN_OPERATION(match_template_fft, (const Src& image, const readable_or_frames auto& pattern),
                  (const match_template_options& options = {}), returns<real_for<Src>>,
                  detail::match_template_fft, spatial(image), of_rank_of<Src>(pattern), options);

/// The shift between two views of one scene, to a fraction of a pixel. They may differ in gain and
/// offset, and need not wrap around. Pixels that are not finite are left out. Throws shape_error
/// if the shapes differ or are empty, and argument_error for an option out of range.
template <readable Src, readable Moving>
[[nodiscard]] image_shift<Src::rank()> phase_cross_correlation(
    const Src& reference, const Moving& moving,
    const phase_cross_correlation_options& options = {}) {
  image_shift<Src::rank()> found;
  found.correlation = detail::run_for_answer(
      "phase_cross_correlation", detail::phase_cross_correlation, detail::spatial(reference),
      detail::of_rank_of<Src>(moving), options, std::span<double>(found.shift));
  return found;
}
CLESPAN_EXPLAIN_MISTAKES(phase_cross_correlation);

/// The options of deconvolve_fft() in tiles, as for an array.
struct tiled_deconvolution_options {
  int iterations = 100;
  double regularization = 0;
  double z_spacing = 3;
  /// How far tiles overlap on each side, in extents of the point spread function.
  double overlap = 1;
};

/// Deconvolves a whole volume now, in overlapping tiles, and stores the result. It differs from an
/// array's near the seams; the manual says by how much.
template <class T, std::size_t Rank, readable Psf>
[[nodiscard]] auto deconvolve_fft(const tiled_volume<T, Rank>& src, const Psf& psf,
                                  const tiled_deconvolution_options& options = {}) {
  using namespace detail;
  const deconvolve_fft_options<Rank> each{options.iterations, options.regularization,
                                          options.z_spacing};
  require_valid("deconvolve_fft", {each.iterations, each.regularization, each.z_spacing, {}, {}});
  if (std::isnan(options.overlap) || options.overlap < 0 || options.overlap > 100)
    fail<argument_error>(
        {"deconvolve_fft: overlap is ", options.overlap, ", but must be from 0 to 100"});
  dims margins;
  for (const std::size_t extent : of_rank_of<tiled_volume<T, Rank>>(psf).shape())
    margins.push_back(static_cast<std::size_t>(options.overlap *
                                               static_cast<double>(extent - (extent > 0 ? 1 : 0))));
  const auto weights = std::make_shared<const host_array<pixel_of<Psf>, Rank>>(clespan::pull(psf));
  const auto restore = [weights, each](const device_array<T, Rank>& tile) {
    return clespan::deconvolve_fft(tile, clespan::push(*weights, tile.stream()), each);
  };
  return keep_in_scratch(src.map(by_tile(restore), access::make<halo>(margins)));
}

}  // namespace clespan

#include <clespan/fft/impl/operations.ipp>
#include <clespan/fft/impl/registration.ipp>
#include <clespan/fft/impl/wiener.ipp>
#ifdef CLESPAN_FFT_IMPLEMENTATION
#include <clespan/fft/impl/vkfft.ipp>
#endif
