#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/engines/stencil.hpp>

namespace clespan::detail {

CLESPAN_DECL argument neighbors_in(const filter_call& call, connectivity neighbors) {
  return vector_argument(
      int4{call.spans(0), call.spans(1), call.spans(2), neighbors == connectivity::sphere ? 1 : 3});
}

CLESPAN_DECL stencil::stencil(const operation& op, const array_ref& src,
                              const stencil_program& program, const filter_options& options)
    : op_(&op),
      src_(src),
      size_(op.volume_of(src)),
      program_(&build(program, options.border)),
      fill_(pixel_argument(src.type, options.constant)),
      work_fill_(pixel_argument(program.work, options.constant)) {
  refuse_axis_borders(op.name(), options.borders);
}

CLESPAN_DECL void stencil::run(std::string_view kernel, const array_ref& dst, std::uint64_t cost,
                               std::initializer_list<argument> parameters, cell each) const {
  run_over(cells_of(each), kernel, dst, cost, parameters);
}

CLESPAN_DECL int4 stencil::cells_of(cell each) const {
  return {((size_.width - 1) / each[0]) + 1, ((size_.height - 1) / each[1]) + 1, size_.depth, 1};
}

CLESPAN_DECL void stencil::run_over(const int4& cells, std::string_view kernel,
                                    const array_ref& dst, std::uint64_t cost,
                                    std::initializer_list<argument> parameters) const {
  launch(cells, tile_shifts(cells, cost), kernel, dst, cost, parameters);
}

CLESPAN_DECL std::size_t stencil::groups(std::uint64_t cost, cell each) const {
  const int4 cells = cells_of(each);
  const int4 shifts = tile_shifts(cells, cost);
  std::size_t count = 1;
  for (std::size_t axis = 0; axis < 3; ++axis)
    count *= static_cast<std::size_t>((cells[axis] - 1) >> shifts[axis]) + 1;
  return count;
}

CLESPAN_DECL bool stencil::has_tiles(const operation& op, const array_ref& src,
                                     std::size_t local_bytes) {
  const triple xyz = xyz_of(src.extents);
  return op.tuning().group >= 64 && local_bytes <= op.tuning().tile_room &&
         xyz[0] * xyz[1] <= INT32_MAX;
}

CLESPAN_DECL bool stencil::gains_by_tiles(const operation& op, const array_ref& src,
                                          std::size_t local_bytes) {
  const triple xyz = xyz_of(src.extents);
  const std::size_t tiled =
      divide_up(xyz[0], tile_width) * divide_up(xyz[1], 64) * xyz[2] * tile_width * 64;
  return has_tiles(op, src, local_bytes) && src.size() >= op.tuning().specialised_pixels &&
         tiled <= (8 * src.size()) + (std::size_t{1} << 16U);
}

CLESPAN_DECL void stencil::run_in_tiles(std::string_view kernel, const array_ref& dst,
                                        std::uint64_t cost,
                                        std::initializer_list<argument> parameters) const {
  const int across = std::countr_zero(tile_width);
  const int down = std::countr_zero(tile_height(*op_));
  launch({size_.width, size_.height, size_.depth, 1}, {across, down, 0, across + down}, kernel, dst,
         cost, parameters);
}

CLESPAN_DECL void stencil::launch(const int4& cells, const int4& shifts, std::string_view kernel,
                                  const array_ref& dst, std::uint64_t cost,
                                  std::initializer_list<argument> parameters) const {
  std::array<cl_uint, 4> tiles{};
  std::uint64_t all_tiles = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    tiles[axis] = static_cast<cl_uint>((cells[axis] - 1) >> shifts[axis]) + 1;
    all_tiles *= tiles[axis];
  }
  const argument size = vector_argument(int4{size_.width, size_.height, size_.depth, 1});
  std::vector<argument> arguments{reads(src_),
                                  writes(dst),
                                  size,
                                  fill_,
                                  work_fill_,
                                  vector_argument(cells),
                                  vector_argument(shifts),
                                  vector_argument(tiles)};
  arguments.insert(arguments.end(), parameters);
  op_->run(*program_, kernel, {all_tiles, (cost + 1) << shifts[3]}, arguments);
}

CLESPAN_DECL compiled_program& stencil::build(const stencil_program& program, border mode) const {
  macros definitions = program.definitions;
  definitions.set("BORDER", static_cast<int>(mode)).type("SRC", src_.type);
  definitions.type("DST", program.result).type("WORK", program.work);
  const auto [first, second] = program.helpers;
  const kernel_source* const borders = &kernels::border_cl;
  const kernel_source* const engine = &kernels::stencil_cl;
  if (first == nullptr) return op_->build({borders, engine, program.kernels}, definitions);
  if (second == nullptr) return op_->build({borders, engine, first, program.kernels}, definitions);
  return op_->build({borders, engine, first, second, program.kernels}, definitions);
}

// A tile is 32 cells wide and as flat as the image allows. Cheap cells come several to an item.
CLESPAN_DECL int4 stencil::tile_shifts(const int4& cells, std::uint64_t cost) const {
  const std::size_t group = (std::max)(op_->tuning().group, std::size_t{32});
  const int all =
      std::countr_zero(group) +
      (cost > op_->tuning().cheap_cell_reads ? 0 : op_->tuning().cheap_cells_per_item_log);
  const auto enough_for = [&](std::size_t axis) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(cells[axis] - 1)));
  };
  const int y = (std::min)(enough_for(1), all - (std::min)(enough_for(0), 5));
  const int x = (std::min)(enough_for(0), all - y);
  const int z = (std::min)(enough_for(2), all - y - x);
  return {x, y, z, x + y + z};
}

CLESPAN_DECL void filter_neighbors(const filter_call& call, const stencil_program& program,
                                   std::string_view kernel, rounding mode,
                                   const filter_options& options,
                                   std::initializer_list<argument> parameters) {
  call.write_as(program.result, mode, [&](const array_ref& out) {
    stencil(call.op, call.src, program, options).run(kernel, out, 27, parameters);
  });
}

}  // namespace clespan::detail
