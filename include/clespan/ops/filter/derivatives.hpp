#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/engines/stencil.hpp>

namespace clespan {
namespace detail {

inline stencil_program derivatives_in(pixel_type work) {
  return {&kernels::derivatives_cl, work, work, &kernels::eigenvalues_cl};
}

/// `axis` counts from x.
void filter_gradient(const filter_call& call, std::size_t axis, const filter_options& options);

void filter_laplace(const filter_call& call, connectivity neighbors, const filter_options& options);

void filter_sobel(const filter_call& call, const filter_options& options);

enum class eigenvalue : std::uint8_t { greatest, least };

inline constexpr std::uint64_t hessian_cost = 128;

/// A single plane counts as a 2D image, or else its third eigenvalue, 0, would often be the
/// extreme.
void filter_hessian_extreme(const filter_call& call, eigenvalue which,
                            const filter_options& options);

/// `outputs` has an array for each axis, all of one type; the first is the call's own.
void filter_hessian(const filter_call& call, std::span<const array_ref> outputs,
                    const filter_options& options);

}  // namespace detail

/// Half of the next pixel along x minus the previous one. With the default border, the first and
/// last pixels get the whole difference to their one neighbour, as in numpy.gradient. Throws
/// shape_error if the shapes differ.
template <readable Src, writable Dst>
void gradient_x(const Src& src, Dst&& dst, const filter_options& options = {}) {
  detail::filter_gradient(detail::begin_filter("gradient_x", src, dst), 0, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto gradient_x(const Src& src, const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("gradient_x", src);
  clespan::gradient_x(src, dst, options);
  return dst;
}

/// As gradient_x(), along y.
template <readable Src, writable Dst>
void gradient_y(const Src& src, Dst&& dst, const filter_options& options = {}) {
  static_assert(Src::rank() > 1, "clespan: the array has no y axis");
  detail::filter_gradient(detail::begin_filter("gradient_y", src, dst), 1, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto gradient_y(const Src& src, const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("gradient_y", src);
  clespan::gradient_y(src, dst, options);
  return dst;
}

/// As gradient_x(), along z.
template <readable Src, writable Dst>
void gradient_z(const Src& src, Dst&& dst, const filter_options& options = {}) {
  static_assert(Src::rank() > 2, "clespan: the array has no z axis");
  detail::filter_gradient(detail::begin_filter("gradient_z", src, dst), 2, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto gradient_z(const Src& src, const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("gradient_z", src);
  clespan::gradient_z(src, dst, options);
  return dst;
}

/// The sum of the pixel minus each neighbour. A peak is positive, unlike in scipy. Throws
/// shape_error if the shapes differ.
template <readable Src, writable Dst>
void laplace(const Src& src, Dst&& dst, connectivity neighbors = connectivity::box,
             const filter_options& options = {}) {
  detail::filter_laplace(detail::begin_filter("laplace", src, dst), neighbors, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto laplace(const Src& src, connectivity neighbors = connectivity::box,
                           const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("laplace", src);
  clespan::laplace(src, dst, neighbors, options);
  return dst;
}

/// The length of the gradient, each part of which is weighted -1 0 1 along its axis and 1 2 1 along
/// the others. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void sobel(const Src& src, Dst&& dst, const filter_options& options = {}) {
  detail::filter_sobel(detail::begin_filter("sobel", src, dst), options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto sobel(const Src& src, const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("sobel", src);
  clespan::sobel(src, dst, options);
  return dst;
}

/// The eigenvalues of the matrix of second differences, one for each axis, from the greatest signed
/// value to the least. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void hessian_eigenvalues(const Src& src, std::array<Dst, Src::rank()>& dst,
                         const filter_options& options = {}) {
  std::array<detail::array_ref, Src::rank()> outputs;
  for (std::size_t i = 0; i < dst.size(); ++i) outputs[i] = detail::ref_of(dst[i]);
  detail::filter_hessian(detail::begin_filter("hessian_eigenvalues", src, dst[0]), outputs,
                         options);
}

/// As above, into a std::array of new arrays of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto hessian_eigenvalues(const Src& src, const filter_options& options = {}) {
  using real = detail::real_for<Src>;
  std::array<device_array<real, Src::rank()>, Src::rank()> dst;
  for (auto& one : dst) one = detail::create_result<real>("hessian_eigenvalues", src);
  clespan::hessian_eigenvalues(src, dst, options);
  return dst;
}

/// The first of hessian_eigenvalues(). A volume of one plane counts as a 2D image.
template <readable Src, writable Dst>
void large_hessian_eigenvalue(const Src& src, Dst&& dst, const filter_options& options = {}) {
  detail::filter_hessian_extreme(detail::begin_filter("large_hessian_eigenvalue", src, dst),
                                 detail::eigenvalue::greatest, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto large_hessian_eigenvalue(const Src& src, const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("large_hessian_eigenvalue", src);
  clespan::large_hessian_eigenvalue(src, dst, options);
  return dst;
}

/// The last of hessian_eigenvalues(). A volume of one plane counts as a 2D image.
template <readable Src, writable Dst>
void small_hessian_eigenvalue(const Src& src, Dst&& dst, const filter_options& options = {}) {
  detail::filter_hessian_extreme(detail::begin_filter("small_hessian_eigenvalue", src, dst),
                                 detail::eigenvalue::least, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto small_hessian_eigenvalue(const Src& src, const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("small_hessian_eigenvalue", src);
  clespan::small_hessian_eigenvalue(src, dst, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/derivatives.ipp>
#endif
