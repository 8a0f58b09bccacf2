#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void multiply_matrix(call& user, const term& matrix2);

template <class Array>
const Array& as_matrix(const Array& array) {
  static_assert(Array::rank() == 2, "clespan: a matrix has two axes");
  return array;
}
}  // namespace detail

/// The matrix product. Integers into an integer `dst` are exact, and only the result
/// saturates. Throws shape_error unless the shapes are (m, k), (k, n) and (m, n).
/// A new array is float, or double if either matrix is.
CLESPAN_OPERATION(multiply_matrix, (const Src& matrix1, const readable_or_frames auto& matrix2), (),
                  returns<real_for<Src, decltype(matrix2)>>, detail::multiply_matrix,
                  as_matrix(matrix1), as_matrix(matrix2));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/matrix/impl/multiply.ipp>
#endif
