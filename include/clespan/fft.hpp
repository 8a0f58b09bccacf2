#pragma once

/// \file
/// Fourier transforms, and convolution and deconvolution by them, on VkFFT. Exactly one source file
/// of a program defines CLESPAN_FFT_IMPLEMENTATION before it includes this header; only that file
/// compiles VkFFT. All work in float, or in double for double pixels.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <clespan/fft/spectra.hpp>

namespace clespan {

/// The options of convolve_fft().
struct convolve_fft_options {
  bool correlate = false;  ///< Slides the kernel as it is, without mirroring it.
};

/// The options of deconvolve_fft(). The arrays, if given, have the shape of the source.
template <std::size_t Rank>
struct deconvolve_fft_options {
  int iterations = 100;       ///< Of Richardson and Lucy's update.
  double regularization = 0;  ///< The weight of total variation; about 0.001 smooths gently.
  double z_spacing = 3;       ///< For total variation: the distance of planes, in pixels of x.
  device_view<const float, Rank> normalization{};   ///< Divides each estimate, where 1e-5 or more.
  device_view<const float, Rank> first_estimate{};  ///< By default, all ones.
};

namespace detail {

enum class fft_direction : std::uint8_t { forward, inverse };

/// Between a real array of `extents` and its half spectrum, in a plain buffer of the latter's
/// shape. If the linker misses this function, no source file defines CLESPAN_FFT_IMPLEMENTATION.
void transform_in_place(const operation& op, const array_ref& values, const dims& extents,
                        fft_direction direction);

inline void fft(const array_ref& src, const array_ref& dst) {
  const operation op("fft", dst);
  require_shape(op.name(), "dst", dst.extents, spectrum_extents(src.extents));
  if (src.size() == 0) return;
  const array_ref pixels = op.input("src", src);
  const auto fill = [&](const array_ref& out) {
    remap(op, pixels, out, pad_map(src.extents, out.extents, false));
    transform_in_place(op, out, src.extents, fft_direction::forward);
  };
  if (dst.type == real_type({src.type})) {
    op.write(dst, {}, fill);
  } else {
    const array_ref spectrum = op.temporary(real_type({src.type}), dst.extents);
    fill(spectrum);
    convert_pixels(op, spectrum, dst, rounding::to_nearest);
  }
}

inline void ifft(const array_ref& src, const array_ref& dst) {
  const operation op("ifft", dst);
  require_shape(op.name(), "src", src.extents, spectrum_extents(dst.extents));
  if (src.size() == 0) return;
  const fourier_grid grid(op, real_type({src.type}), dst.extents);
  const array_ref values = grid.blank();
  convert_pixels(op, op.input("src", src), values, rounding::toward_zero);
  transform_in_place(op, values, dst.extents, fft_direction::inverse);
  grid.extract(values, dst);
}

/// Circular convolution with one kernel, on a grid that holds `src`.
class fourier_filter {
 public:
  fourier_filter(const operation& op, const array_ref& src, std::string_view kernel_name,
                 const array_ref& kernel)
      : op_(&op), grid_(op, real_type({src.type}), smooth_extents(src.extents)) {
    for (std::size_t axis = 0; axis < src.extents.size(); ++axis) {
      if (kernel.extents[axis] == 0 || kernel.extents[axis] > src.extents[axis]) {
        fail<shape_error>({op.name(), ": ", kernel_name, " has shape ", kernel.extents,
                           ", but must have pixels and fit into src, of shape ", src.extents});
      }
    }
    spectrum_ = grid_.embed_kernel(op.input(kernel_name, kernel));
    transform_in_place(op, spectrum_, grid_.extents(), fft_direction::forward);
  }

  [[nodiscard]] const fourier_grid& grid() const { return grid_; }

  void apply(const array_ref& values, bool correlate) const {
    transform_in_place(*op_, values, grid_.extents(), fft_direction::forward);
    grid_.multiply(values, spectrum_, correlate);
    transform_in_place(*op_, values, grid_.extents(), fft_direction::inverse);
  }

 private:
  const operation* op_;
  fourier_grid grid_;
  array_ref spectrum_;
};

inline void convolve_fft(const array_ref& src, const array_ref& kernel, const array_ref& dst,
                         bool correlate) {
  const operation op("convolve_fft", dst);
  require_shape(op.name(), "dst", dst.extents, src.extents);
  if (src.size() == 0) return;
  const array_ref pixels = op.input("src", src);
  const fourier_filter filter(op, src, "kernel", kernel);
  const array_ref values = filter.grid().embed(pixels);
  filter.apply(values, correlate);
  filter.grid().extract(values, dst);
}

struct deconvolution {
  template <std::size_t Rank>
  explicit deconvolution(const deconvolve_fft_options<Rank>& options)
      : iterations(options.iterations),
        regularization(options.regularization),
        z_spacing(options.z_spacing),
        normalization(ref_of(options.normalization)),
        first_estimate(ref_of(options.first_estimate)) {}

  void run(const array_ref& src, const array_ref& psf, const array_ref& dst) const {
    const operation op("deconvolve_fft", dst);
    require_valid(op.name(), src, dst);
    if (src.size() == 0) return;
    const fourier_filter blur(op, src, "psf", psf);
    const fourier_grid& grid = blur.grid();
    const array_ref observed = grid.embed(op.input("src", src));
    const array_ref divisors =
        normalization.memory ? grid.embed(op.input("normalization", normalization)) : array_ref();
    const array_ref nothing = op.temporary(observed.type, dims(src.extents.size()));
    array_ref estimate =
        grid.embed(first_estimate.memory ? op.input("first_estimate", first_estimate) : nothing, 1);
    array_ref work = grid.blank();
    for (int i = 0; i < iterations; ++i) {
      copy_pixels(op.line(), estimate, work, op.name());
      blur.apply(work, false);
      grid.divide(observed, work);
      blur.apply(work, true);
      grid.correct(work, estimate, divisors, regularization, z_spacing);
      std::swap(work, estimate);
    }
    grid.extract(estimate, dst);
  }

  void require_valid(std::string_view name, const array_ref& src, const array_ref& dst) const {
    require_shape(name, "dst", dst.extents, src.extents);
    if (normalization.memory) {
      require_shape(name, "normalization", normalization.extents, src.extents);
    }
    if (first_estimate.memory) {
      require_shape(name, "first_estimate", first_estimate.extents, src.extents);
    }
    if (iterations < 0) {
      fail<argument_error>({name, ": iterations is ", iterations, ", but must not be negative"});
    }
    if (!std::isfinite(regularization) || regularization < 0) {
      fail<argument_error>(
          {name, ": regularization is ", regularization, ", but must be finite and not negative"});
    }
    if (!std::isfinite(z_spacing) || z_spacing <= 0) {
      fail<argument_error>({name, ": z_spacing is ", z_spacing, ", but must be positive"});
    }
  }

  int iterations;
  double regularization;
  double z_spacing;
  array_ref normalization;
  array_ref first_estimate;
};

template <class Src, class... Others>
constexpr void require_fourier_arrays() {
  require_spatial<Src>();
  (require_same_rank<Src, Others>(), ...);
}

template <class Src>
auto create_fourier_result(std::string_view operation, const array_ref& src, const dims& extents) {
  return create_result<real_for<Src>, Src::rank()>(operation, src, extents);
}

}  // namespace detail

/// The half spectrum of a real array, as NumPy's rfftn: a row of width w becomes w / 2 + 1 complex
/// numbers, each stored as its real and its imaginary part. Throws shape_error, and
/// unsupported_error for a shape that VkFFT cannot transform.
template <readable Src, writable Dst>
void fft(const Src& src, Dst&& dst) {
  detail::require_fourier_arrays<Src, Dst>();
  detail::fft(detail::ref_of(src), detail::ref_of(dst));
}
/// As above, into a new array.
template <readable Src>
[[nodiscard]] auto fft(const Src& src) {
  detail::require_fourier_arrays<Src>();
  const detail::array_ref& in = detail::ref_of(src);
  auto dst = detail::create_fourier_result<Src>("fft", in, detail::spectrum_extents(in.extents));
  detail::fft(in, detail::ref_of(dst));
  return dst;
}

/// Undoes fft(). Two widths share each shape of spectrum, and `dst` says which it was.
template <readable Src, writable Dst>
void ifft(const Src& src, Dst&& dst) {
  detail::require_fourier_arrays<Src, Dst>();
  detail::ifft(detail::ref_of(src), detail::ref_of(dst));
}
/// As above, into a new array of `size`.
template <readable Src>
[[nodiscard]] auto ifft(const Src& src, const shape<Src::rank()>& size) {
  detail::require_fourier_arrays<Src>();
  const detail::array_ref& in = detail::ref_of(src);
  auto dst = detail::create_fourier_result<Src>("ifft", in, detail::dims_of(size));
  detail::ifft(in, detail::ref_of(dst));
  return dst;
}

/// Convolves with `kernel`, whose centre is at (extent - 1) / 2. The array wraps around, after
/// zeros have extended it to extents with no factor above 7. Throws shape_error if the kernel is
/// larger than `src`.
template <readable Src, readable Kernel, writable Dst>
void convolve_fft(const Src& src, const Kernel& kernel, Dst&& dst,
                  const convolve_fft_options& options = {}) {
  detail::require_fourier_arrays<Src, Kernel, Dst>();
  detail::convolve_fft(detail::ref_of(src), detail::ref_of(kernel), detail::ref_of(dst),
                       options.correlate);
}
/// As above, into a new array.
template <readable Src, readable Kernel>
[[nodiscard]] auto convolve_fft(const Src& src, const Kernel& kernel,
                                const convolve_fft_options& options = {}) {
  detail::require_fourier_arrays<Src, Kernel>();
  const detail::array_ref& in = detail::ref_of(src);
  auto dst = detail::create_fourier_result<Src>("convolve_fft", in, in.extents);
  detail::convolve_fft(in, detail::ref_of(kernel), detail::ref_of(dst), options.correlate);
  return dst;
}

/// Richardson and Lucy's estimate of what gives `src` under convolve_fft() with `psf`, which should
/// sum to 1. Throws shape_error, and argument_error for an option out of range.
template <readable Src, readable Psf, writable Dst>
void deconvolve_fft(const Src& src, const Psf& psf, Dst&& dst,
                    const deconvolve_fft_options<Src::rank()>& options = {}) {
  detail::require_fourier_arrays<Src, Psf, Dst>();
  detail::deconvolution(options).run(detail::ref_of(src), detail::ref_of(psf), detail::ref_of(dst));
}
/// As above, into a new array.
template <readable Src, readable Psf>
[[nodiscard]] auto deconvolve_fft(const Src& src, const Psf& psf,
                                  const deconvolve_fft_options<Src::rank()>& options = {}) {
  detail::require_fourier_arrays<Src, Psf>();
  const detail::array_ref& in = detail::ref_of(src);
  auto dst = detail::create_fourier_result<Src>("deconvolve_fft", in, in.extents);
  detail::deconvolution(options).run(in, detail::ref_of(psf), detail::ref_of(dst));
  return dst;
}

}  // namespace clespan

#ifdef CLESPAN_FFT_IMPLEMENTATION
#include <clespan/fft/vkfft.ipp>
#endif
