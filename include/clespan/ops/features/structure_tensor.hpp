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
/// In the order of tensors.cl.
enum class structure_measure : std::uint8_t { eigenvalues, direction, coherence, orientation };

template <class Src>
inline constexpr std::size_t tensor_elements = Src::rank() * (Src::rank() + 1) / 2;

void structure_tensor(const filter_call& call, std::span<array_ref> outputs, axis_values sigma,
                      const filter_options& options);
void structure_vector(const filter_call& call, std::span<array_ref> outputs, structure_measure kind,
                      axis_values sigma, const filter_options& options);
void structure_number(const filter_call& call, structure_measure kind, axis_values sigma,
                      const filter_options& options);
}  // namespace detail

/// The products of Sobel's derivatives along two axes, each blurred by `sigma`: a real array for
/// each of yy, yx and xx, or of zz, zy, zx, yy, yx and xx. Throws as gaussian_blur() does.
template <readable Src>
[[nodiscard]] auto structure_tensor(const Src& src, const per_axis<double, Src::rank()>& sigma = 1,
                                    const filter_options& options = {}) {
  return detail::run_for_each_axis<detail::real_for<Src>, detail::tensor_elements<Src>>(
      "structure_tensor", detail::structure_tensor, src, sigma, options);
}
template <readable Src, writable Dst>
void structure_tensor(const Src& src, std::array<Dst, detail::tensor_elements<Src>>& dst,
                      const per_axis<double, Src::rank()>& sigma = 1,
                      const filter_options& options = {}) {
  detail::run_into_each("structure_tensor", dst, detail::structure_tensor, src, sigma, options);
}
CLESPAN_EXPLAIN_MISTAKES(structure_tensor);

/// The eigenvalues of structure_tensor(), from the greatest to the least.
template <readable Src>
[[nodiscard]] auto structure_tensor_eigenvalues(const Src& src,
                                                const per_axis<double, Src::rank()>& sigma = 1,
                                                const filter_options& options = {}) {
  return detail::run_for_each_axis<detail::real_for<Src>>(
      "structure_tensor_eigenvalues", detail::structure_vector, src,
      detail::structure_measure::eigenvalues, sigma, options);
}
template <readable Src, writable Dst>
void structure_tensor_eigenvalues(const Src& src, std::array<Dst, Src::rank()>& dst,
                                  const per_axis<double, Src::rank()>& sigma = 1,
                                  const filter_options& options = {}) {
  detail::run_into_each("structure_tensor_eigenvalues", dst, detail::structure_vector, src,
                        detail::structure_measure::eigenvalues, sigma, options);
}
CLESPAN_EXPLAIN_MISTAKES(structure_tensor_eigenvalues);

/// The direction in which the image changes least, as along a fibre: a unit vector whose largest
/// component is positive, or 0 where none stands out. There is an array for each axis.
template <readable Src>
[[nodiscard]] auto structure_tensor_direction(const Src& src,
                                              const per_axis<double, Src::rank()>& sigma = 1,
                                              const filter_options& options = {}) {
  return detail::run_for_each_axis<detail::real_for<Src>>(
      "structure_tensor_direction", detail::structure_vector, src,
      detail::structure_measure::direction, sigma, options);
}
template <readable Src, writable Dst>
void structure_tensor_direction(const Src& src, std::array<Dst, Src::rank()>& dst,
                                const per_axis<double, Src::rank()>& sigma = 1,
                                const filter_options& options = {}) {
  detail::run_into_each("structure_tensor_direction", dst, detail::structure_vector, src,
                        detail::structure_measure::direction, sigma, options);
}
CLESPAN_EXPLAIN_MISTAKES(structure_tensor_direction);

/// In a plane, the angle from y to structure_tensor_direction(), from -pi/2 to pi/2. Throws
/// argument_error for three axes longer than 1.
CLESPAN_OPERATION(structure_tensor_orientation, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma = 1,
                   const filter_options& options = {}),
                  returns<real_for<Src>>, detail::structure_number, src,
                  structure_measure::orientation, sigma, options);

/// The difference of the greatest and least of structure_tensor_eigenvalues() over their sum: 1
/// where the image does not change along some direction, and 0 where it is flat or isotropic.
CLESPAN_OPERATION(structure_tensor_coherence, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma = 1,
                   const filter_options& options = {}),
                  returns<real_for<Src>>, detail::structure_number, src,
                  structure_measure::coherence, sigma, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/features/impl/structure_tensor.ipp>
#endif
