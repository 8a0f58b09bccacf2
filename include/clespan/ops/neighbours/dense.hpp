#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/ops/neighbours/lists.hpp>

namespace clespan::detail {

template <class Matrix>
constexpr void require_dense_matrix() {
  static_assert(rank_of<Matrix> == 2, "clespan: a matrix of neighbours or distances has two axes");
}

CLESPAN_HOST_CONTROL inline list_program matrix_program(const operation& op, pixel_type type) {
  return {op,
          {&kernels::lists_cl, &kernels::contact_table_cl, &kernels::touch_matrix_cl},
          macros().type("SRC", type)};
}

/// The plain `buffer` itself if it is of `type`, and else a converted copy.
CLESPAN_HOST_CONTROL inline array_ref converted_buffer(const operation& op, const array_ref& buffer,
                                                       pixel_type type) {
  return buffer.type == type || buffer.size() == 0 ? buffer : stored(op, convert(buffer, type));
}

/// Which entries of a matrix count, besides that they are positive.
struct marks {
  bool with_background = false;  // row and column 0
  bool with_diagonal = false;
};

/// Lists of the marked rows of each column of a plain `matrix`, which must outlive the result.
CLESPAN_HOST_CONTROL inline list_maker marked_rows(const operation& op, const array_ref& matrix,
                                                   marks counted) {
  const volume_extents size = op.volume_of(matrix);
  return {matrix_program(op, matrix.type),
          "list_marked_rows",
          matrix.extents[1] * divide_up(matrix.extents[0], matrix_strip),
          {reads(matrix), size.width, size.height, static_cast<cl_uint>(!counted.with_background),
           static_cast<cl_int>(counted.with_diagonal)}};
}

/// The shape of a dense matrix. Throws out_of_memory, with the bytes needed, if it cannot exist.
CLESPAN_HOST_CONTROL inline dims matrix_extents(const operation& op, std::uint64_t rows,
                                                std::uint64_t columns, pixel_type type) {
  // In 64-bit integers, the product for ids near 2^32 would wrap.
  const double bytes = static_cast<double>(rows) * static_cast<double>(columns) *
                       static_cast<double>(facts(type).bytes);
  const device_info& device = op.device().info;
  if (bytes > static_cast<double>(device.max_buffer_bytes)) {
    fail<out_of_memory>({op.name(), ": a matrix of ", rows, " by ", columns, " needs ",
                         bytes < 1e19 ? text_piece(static_cast<std::uint64_t>(bytes)) : bytes,
                         " bytes, but ", device.name, " allows ", device.max_buffer_bytes,
                         " in one array; a neighbor_graph needs no matrix"});
  }
  return {rows, columns};
}

}  // namespace clespan::detail
