#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/frame/several_outputs.hpp>

namespace clespan {

namespace detail {
enum class eigenvalue : std::uint8_t { greatest, least };

template <class Src, std::size_t Axis>
constexpr std::size_t axis_from_x() {
  static_assert(Axis != 1 || Src::rank() > 1, "clespan: the array has no y axis");
  static_assert(Axis != 2 || Src::rank() > 2, "clespan: the array has no z axis");
  return Axis;
}

void gradient(call& user, std::size_t axis_from_x, const filter_options& options);
void laplace(const filter_call& call, connectivity neighbors, const filter_options& options);
void sobel(const filter_call& call, const filter_options& options);
/// Weighted 1 `middle` 1 along the other axes.
void edges_along(const filter_call& call, std::int64_t axis, int middle,
                 const filter_options& options);
void hessian_eigenvalues(const filter_call& call, std::span<array_ref> outputs,
                         const filter_options& options);
void hessian_extreme(const filter_call& call, eigenvalue which, const filter_options& options);
}  // namespace detail

/// Half of the next pixel along x minus the previous one. With the default border, the first and
/// last pixels get the whole difference to their one neighbour, as in numpy.gradient. The result is
/// real, and 0 if the axis has extent 1.
CLESPAN_OPERATION(gradient_x, (const Src& src), (const filter_options& options = {}),
                  batched<real_for<Src>>, detail::gradient, spatial(src), axis_from_x<Src, 0>(),
                  options);

/// As gradient_x(), along y.
CLESPAN_OPERATION(gradient_y, (const Src& src), (const filter_options& options = {}),
                  batched<real_for<Src>>, detail::gradient, spatial(src), axis_from_x<Src, 1>(),
                  options);

/// As gradient_x(), along z.
CLESPAN_OPERATION(gradient_z, (const Src& src), (const filter_options& options = {}),
                  returns<real_for<Src>>, detail::gradient, spatial(src), axis_from_x<Src, 2>(),
                  options);

/// The sum of the pixel minus each neighbour. A peak is positive, unlike in scipy. The result is
/// real.
CLESPAN_OPERATION(laplace, (const Src& src),
                  (connectivity neighbors = connectivity::box, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::laplace, src, neighbors, options);

/// The length of the gradient, each part of which is weighted -1 0 1 along its axis and 1 2 1 along
/// the others. The result is real.
CLESPAN_OPERATION(sobel, (const Src& src), (const filter_options& options = {}),
                  batched<real_for<Src>>, detail::sobel, src, options);

/// One part of that gradient, with its sign. A negative axis counts from the end, and one of extent
/// 1 gives 0. The result is real, but integers give an integer `dst` exactly. Throws argument_error
/// for a bad axis.
CLESPAN_FORMS(sobel, (readable_or_frames Src), (const Src& src),
              (whole<std::int64_t> axis, const filter_options& options = {}),
              batched<real_for<Src>>, detail::edges_along, src, axis, 2, options);

/// As sobel() along an axis, but weighted 1 1 1 along the others.
CLESPAN_OPERATION(prewitt, (const Src& src),
                  (whole<std::int64_t> axis, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::edges_along, src, axis, 1, options);

/// The eigenvalues of the matrix of second differences, from the greatest signed value to the
/// least: a std::array of one real array for each axis. Axes of extent 1 add zeros at the end.
template <readable Src>
[[nodiscard]] auto hessian_eigenvalues(const Src& src, const filter_options& options = {}) {
  return detail::run_for_each_axis<detail::real_for<Src>>(
      "hessian_eigenvalues", detail::hessian_eigenvalues, src, options);
}
template <readable Src, writable Dst>
void hessian_eigenvalues(const Src& src, std::array<Dst, Src::rank()>& dst,
                         const filter_options& options = {}) {
  detail::run_into_each("hessian_eigenvalues", dst, detail::hessian_eigenvalues, src, options);
}
CLESPAN_EXPLAIN_MISTAKES(hessian_eigenvalues);

/// The greatest of hessian_eigenvalues(), over the axes that count.
CLESPAN_OPERATION(large_hessian_eigenvalue, (const Src& src), (const filter_options& options = {}),
                  returns<real_for<Src>>, detail::hessian_extreme, src, eigenvalue::greatest,
                  options);

/// The least of hessian_eigenvalues(), over the axes that count.
CLESPAN_OPERATION(small_hessian_eigenvalue, (const Src& src), (const filter_options& options = {}),
                  returns<real_for<Src>>, detail::hessian_extreme, src, eigenvalue::least, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/derivatives.ipp>
#endif
