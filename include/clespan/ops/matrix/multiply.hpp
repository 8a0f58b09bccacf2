#pragma once

#include <cstddef>

#include <clespan/expr/expression.hpp>
#include <clespan/kernels/matrix.hpp>
#include <clespan/launch/parts.hpp>

namespace clespan {
namespace detail {

/// `a` and `b` are plain buffers.
CLESPAN_HOST_CONTROL inline void multiply_matrix(const operation& op, const array_ref& a,
                                                 const array_ref& b, const array_ref& dst) {
  require_shape(op.name(), "matrix2", b.extents, {a.extents[1], b.extents[1]});
  require_shape(op.name(), "dst", dst.extents, {a.extents[0], b.extents[1]});
  if (dst.size() == 0) return;
  if (a.size() == 0) {
    store(op, 0, dst);
    return;
  }
  const volume_extents left = op.volume_of(a);
  const volume_extents right = op.volume_of(b);
  pixel_type sum = integer_type(8, facts(a.type).is_signed || facts(b.type).is_signed);
  if (is_real(a.type) || is_real(b.type) || is_real(dst.type)) {
    sum = op.working_real(real_type({a.type, b.type}), dst.type);
  }
  constexpr std::size_t patch = 4;
  constexpr std::size_t tile = 16 * patch;
  macros definitions;
  definitions.type("A", a.type).type("B", b.type).type("DST", dst.type).type("SUM", sum);
  compiled_program& program = op.build({&kernels::multiply_cl}, definitions.set("PATCH", patch));

  constexpr std::size_t products_per_launch = std::size_t{1} << 35U;
  const std::size_t tiles = divide_up(dst.extents[0], tile) * divide_up(dst.extents[1], tile);
  const std::size_t per_launch = divide_up(products_per_launch, tile * tile * a.extents[1]);
  op.write(dst, {&a, &b}, [&](const array_ref& out) {
    run_in_parts(op, program, "multiply_tiles", tiles, per_launch,
                 {reads(a), reads(b), writes(out), left.height, left.width, right.width});
  });
}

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
