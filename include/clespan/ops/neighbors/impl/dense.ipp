#pragma once

#include <algorithm>
#include <cstdint>

#include <clespan/ops/neighbors/impl/dense.hpp>

namespace clespan::detail {

CLESPAN_DECL list_program matrix_program(const operation& op, pixel_type type) {
  return {op,
          {&kernels::lists_cl, &kernels::contact_table_cl, &kernels::touch_matrix_cl},
          macros().type("SRC", type)};
}

CLESPAN_DECL array_ref converted_buffer(const operation& op, const array_ref& buffer,
                                        pixel_type type) {
  return buffer.type == type || buffer.size() == 0 ? buffer : stored(op, convert(buffer, type));
}

CLESPAN_DECL list_maker marked_rows(const operation& op, const array_ref& matrix, marks counted) {
  const volume_extents size = op.volume_of(matrix);
  return {matrix_program(op, matrix.type),
          "list_marked_rows",
          matrix.extents[1] * divide_up(matrix.extents[0], matrix_strip),
          {reads(matrix), size.width, size.height, static_cast<cl_uint>(!counted.with_background),
           static_cast<cl_int>(counted.with_diagonal)}};
}

CLESPAN_DECL bool is_within_one_list(const operation& op, const array_ref& matrix) {
  const std::uint64_t side = matrix.extents[0];
  if (side != matrix.extents[1] || side < 2) return false;
  const array_ref apart = op.temporary(pixel_type::uint8, {side - 1});
  store(op, formula(apart.type, "a[(b + 1) * c] > 0", {table_term(matrix), index_term(), side + 1}),
        apart);
  const auto flags = download<std::uint8_t>(op.line(), apart);
  return std::find(flags.begin(), flags.end(), 1) == flags.end();
}

CLESPAN_DECL dims matrix_extents(const operation& op, std::uint64_t rows, std::uint64_t columns,
                                 pixel_type type) {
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
