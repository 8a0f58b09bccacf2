#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/engines/block_means.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/kernels/transform.hpp>

namespace clespan::detail {

CLESPAN_DECL block_grid::block_grid(std::string_view operation, const dims& source,
                                    std::span<const std::int64_t> factors) {
  for (std::size_t axis = 0; axis < source.size(); ++axis) {
    if (factors[axis] < 1)
      fail<argument_error>(
          {operation, ": factors holds ", factors[axis], ", but must be positive"});
    block.push_back(
        std::clamp<std::size_t>(source[axis], 1, static_cast<std::size_t>(factors[axis])));
    counts.push_back(divide_up(source[axis], block.back()));
  }
}

CLESPAN_DECL void average_blocks(const operation& op, const array_ref& src, const dims& block,
                                 const array_ref& dst) {
  if (dst.size() == 0) return;
  if (src.size() == dst.size()) {
    store(op, src, dst);  // keeps all the bits of wide integers
    return;
  }
  const kernel_tuning& tuned = op.tuning();
  const volume_extents from = op.volume_of(src);
  const triple size = xyz_of(dst.extents);
  const triple factor = xyz_of(block);
  const std::size_t pixels = dense_bytes(block, 1);
  // A large block goes to a whole group, unless its rows are short and there are blocks enough.
  const bool together = tuned.group > 1 && pixels >= 4 * tuned.group &&
                        (factor[0] >= tuned.columns_side_by_side ||
                         dst.size() < tuned.filling_groups * tuned.columns_side_by_side);
  const std::size_t stretch = tuned.for_cpu ? tuned.resample_columns * 4 : tuned.group;
  triple team{(std::min)(std::bit_ceil(size[0]), stretch), 1, 1};
  work launch{divide_up(size[0], team[0]) * divide_up(size[1], stretch / team[0]) * size[2],
              stretch * pixels};
  if (together) {
    team[0] = (std::min)(std::bit_ceil(factor[0]), tuned.group);
    team[1] = (std::min)(std::bit_ceil(factor[1]), tuned.group / team[0]);
    team[2] = tuned.group / team[0] / team[1];
    launch = {dst.size(), pixels};
  }
  macros definitions;
  definitions.type("SRC", src.type)
      .type("DST", dst.type)
      .type("REAL", op.working_real(src.type, dst.type));
  definitions.set("TOGETHER", together).set("STRETCH", stretch);
  const auto as_int4 = [](const triple& xyz) {
    return vector_argument(int4{static_cast<cl_int>(xyz[0]), static_cast<cl_int>(xyz[1]),
                                static_cast<cl_int>(xyz[2]), 0});
  };
  const auto fill = [&](const array_ref& out) {
    op.run(op.build({&kernels::block_means_cl}, definitions), "block_means", launch,
           {reads(src), writes(out), vector_argument(int4{from.width, from.height, from.depth, 0}),
            as_int4(size), as_int4(factor), as_int4(team)});
  };
  write_result(op, dst, dst.type, rounding::to_nearest, fill, {&src});
}

}  // namespace clespan::detail
