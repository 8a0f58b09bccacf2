#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/engines/warp.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/kernels/transform.hpp>

namespace clespan::detail {

/// The shape in which the kernel walks `dst`. Only relative positions depend on it, but rows that
/// stay rows keep neighbours together.
CLESPAN_DECL dims walked_shape(const operation& op, const array_ref& dst, bool is_relative) {
  if (is_relative) return dst.extents;
  const std::size_t width = dst.extents.back();
  const bool is_narrow = width < op.tuning().resample_columns && dst.size() <= INT32_MAX;
  return is_narrow ? dims{dst.size()} : dims{dst.size() / width, width};
}

CLESPAN_DECL void sample_at(const operation& op, const array_ref& src, const array_ref& positions,
                            const array_ref& dst, const warping& how) {
  const int order = spline_order(op.name(), how.method);
  require_interpolable(op.name(), order, how.outside);
  if (dst.size() == 0) return;
  if (src.size() == 0) {
    store(op, how.outside.constant, dst, rounding::toward_zero);
    return;
  }
  const std::size_t columns = op.tuning().resample_columns;
  const std::size_t rows = op.tuning().resample_rows;
  const std::size_t each = op.tuning().for_cpu || order > 1 ? 1 : 4;
  interpolator reader(
      op, src, dst.type,
      {order, how.outside, op.working_real(src.type, dst.type), false, how.prefilters});
  compiled_program& program = reader.build(kernels::warp_cl, [&](macros& definitions) {
    definitions.type("GIVEN", positions.type).set("RANK", src.extents.size());
    definitions.set("COLUMNS", columns).set("ROWS", rows).set("EACH", each);
  });
  const array_ref pixels = reader.prepare(program, {});
  const volume_extents from = op.volume_of(pixels);
  const auto fill = [&](const array_ref& out) {
    const array_ref walked = reshape_of(out, walked_shape(op, out, how.is_relative));
    const volume_extents size = op.volume_of(walked);
    const auto [width, height, depth] = xyz_of(walked.extents);
    const std::size_t box = columns * rows * each;
    const bool flat = height < 4 * each && width > columns;
    const std::size_t per_plane = flat ? divide_up(width, box) * height
                                       : divide_up(width, columns) * divide_up(height, rows * each);
    op.run(
        program, "warp", {per_plane * depth, box * reader.steps()},
        {reads(pixels), reads(positions), writes(out),
         vector_argument(int4{from.width, from.height, from.depth, 0}),
         vector_argument(int4{size.width, size.height, size.depth, 0}),
         static_cast<cl_int>(reader.margin()), static_cast<cl_int>(how.is_relative),
         static_cast<cl_int>(flat), reader.fill(), pixel_argument(dst.type, how.outside.constant)});
  };
  write_result(op, dst, dst.type, rounding::to_nearest, fill, {&src, &positions});
}

}  // namespace clespan::detail
