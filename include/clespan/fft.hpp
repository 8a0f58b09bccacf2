#pragma once

/// \file
/// Fourier transforms, and convolution and deconvolution by them, on VkFFT. Exactly one source file
/// of a program defines CLESPAN_FFT_IMPLEMENTATION before it includes this header; only that file
/// compiles VkFFT. All work in float, or in double for double pixels.

#include <cmath>
#include <cstddef>
#include <memory>
#include <string_view>

#include <clespan/array/transfer.hpp>
#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>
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
#ifdef CLESPAN_FFT_IMPLEMENTATION
#include <clespan/fft/impl/vkfft.ipp>
#endif
