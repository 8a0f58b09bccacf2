#pragma once

#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/kernels/matrix.hpp>
#include <clespan/launch/parts.hpp>

namespace clespan {
namespace detail {

/// `a` and `b` are plain buffers.
void multiply_matrix(const operation& op, const array_ref& a, const array_ref& b,
                     const array_ref& dst);

template <class... Matrices>
constexpr void require_matrices() {
  static_assert(((rank_of<Matrices> == 2) && ...), "clespan: a matrix has two axes");
}

}  // namespace detail

/// The matrix product. Integers into an integer `dst` are exact wherever the result fits in 64
/// bits. Throws shape_error unless the shapes are (m, k), (k, n) and (m, n).
template <readable A, readable B, writable Dst>
void multiply_matrix(const A& matrix1, const B& matrix2, Dst&& dst) {
  detail::require_matrices<A, B, Dst>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("multiply_matrix", out);
  detail::multiply_matrix(op, op.input("matrix1", detail::ref_of(matrix1)),
                          op.input("matrix2", detail::ref_of(matrix2)), out);
}

/// As above, into a new array of float, or of double if either matrix is.
template <readable A, readable B>
[[nodiscard]] auto multiply_matrix(const A& matrix1, const B& matrix2) {
  using real = detail::real_for<A, B>;
  auto dst = detail::create_result<real, 2>("multiply_matrix", detail::term_of(matrix1).anchor(),
                                            {matrix1.extent(0), matrix2.extent(1)});
  clespan::multiply_matrix(matrix1, matrix2, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/matrix/impl/multiply.ipp>
#endif
