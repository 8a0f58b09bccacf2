#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <clespan/ops/projection/focus.hpp>

namespace clespan::detail {

CLESPAN_DECL void sobel_in_planes(const operation& op, const array_ref& src, const array_ref& dst) {
  constexpr cl_int block_width = 1024;
  const volume_extents size = op.volume_of(src);
  const std::size_t blocks = divide_up(src.extents[2], block_width);
  op.run(op.build({&kernels::focus_cl}, macros().type("SRC", src.type).type("REAL", dst.type)),
         "sobel_in_planes", blocks * src.extents[0] * src.extents[1],
         {reads(src), writes(dst), size.width, size.height, static_cast<cl_uint>(blocks),
          block_width});
}

CLESPAN_DECL void project_focus(std::string_view name, const array_ref& src, const array_ref& dst,
                                const std::array<double, 2>* radii, double sigma) {
  const operation op(name, dst);
  require_shape(name, "dst", dst.extents, projected_extents(src.extents, 2));
  if (dst.size() == 0) return;
  require_pixels(op, src.extents);
  const array_ref in = op.input("src", src);
  const array_ref score = op.temporary(real_type({in.type}), in.extents);
  if (radii != nullptr) {
    filter_statistic({op, in, score}, local_statistic::variance,
                     std::array{0.0, (*radii)[0], (*radii)[1]}, connectivity::sphere, {});
  } else {
    sobel_in_planes(op, in, score);
  }
  blur(op, score, score, std::array{0.0, sigma, sigma});
  const array_ref heights = op.temporary(pixel_type::uint32, dst.extents);
  project(op, score, heights, statistic::maximum_position, 2);
  pick_planes(op, in, heights, dst);
}

}  // namespace clespan::detail
