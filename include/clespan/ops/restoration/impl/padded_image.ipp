#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include <clespan/kernels/restoration.hpp>
#include <clespan/ops/restoration/impl/padded_image.hpp>

namespace clespan::detail {

CLESPAN_DECL padded_image::padded_image(const operation& op, const array_ref& src, pixel_type real,
                                        const std::array<cl_int, 3>& margin,
                                        const filter_options& options, cell each)
    : op_(&op), margin_{margin[0], margin[1], margin[2], 0} {
  constexpr cl_int cpu_lanes = 8;
  const volume_extents size = op.volume_of(src);
  shape_ = {size.width, size.height, size.depth, 1};
  cell_ = {op.tuning().for_cpu ? cpu_lanes : 1, size.height > 1 ? each.rows : 1,
           size.depth > 1 ? each.planes : 1, 1};
  int4 padded{1, 1, 1, 1};
  dims extents(3);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    cells_[axis] = ((shape_[axis] - 1) / cell_[axis]) + 1;
    padded[axis] = (cells_[axis] * cell_[axis]) + (2 * margin_[axis]);
    extents[2 - axis] = static_cast<std::size_t>(padded[axis]);
  }
  pixels_ = op.temporary(real, extents);
  stencil(op, src, {&kernels::pad_for_runs_cl, real, real}, options)
      .run_over(padded, "pad_for_runs", pixels_, 1, {vector_argument(margin_)});
}

CLESPAN_DECL argument padded_image::layout() const {
  return vector_argument(std::array{shape_, margin_});
}

CLESPAN_DECL void padded_image::run(const kernel_source& file, macros definitions,
                                    std::string_view kernel, const array_ref& dst,
                                    std::uint64_t cost,
                                    std::initializer_list<argument> parameters) const {
  definitions.set("LANES", cell_[0]).set("ROWS", cell_[1]).set("PLANES", cell_[2]);
  const stencil_program program{
      &file, dst.type, dst.type, {&kernels::padded_runs_cl}, std::move(definitions)};
  stencil(*op_, pixels_, program, {})
      .run_over(cells_, kernel, dst, cost * static_cast<std::uint64_t>(cell_[1] * cell_[2]),
                parameters);
}

}  // namespace clespan::detail
