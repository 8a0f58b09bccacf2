#pragma once

#include <cstddef>
#include <string_view>

#include <clespan/engines/border.hpp>
#include <clespan/engines/warp.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/kernels/transform.hpp>
#include <clespan/ops/transform/warp.hpp>

namespace clespan::detail {

/// Writes the call's output, of the shape `size`, from the argument `name`.
CLESPAN_DECL void read_at_positions(call& call, std::string_view name, const term& positions,
                                    const dims& size, bool is_relative,
                                    const warp_options& options) {
  call.needs_whole_image();
  dims expected = size;
  expected.insert(expected.begin(), call.extents().size());
  require_shape(call.op.name(), name, positions.extents(), expected);
  const array_ref& dst = call.dst(size);
  sample_at(call.op, call.src(), call.input(name, positions), dst,
            {options.interpolation,
             {options.border, options.constant, options.ends_at_centers},
             is_relative,
             options.prefilter});
}

CLESPAN_DECL void map_coordinates(call& call, const term& coordinates,
                                  const warp_options& options) {
  const dims size(coordinates.extents().begin() + 1, coordinates.extents().end());
  read_at_positions(call, "coordinates", coordinates, size, false, options);
}

CLESPAN_DECL void warp(call& call, const term& field, const warp_options& options) {
  read_at_positions(call, "field", field, call.extents(), true, options);
}

CLESPAN_DECL void spline_filter(call& call, const spline_options& options) {
  const operation& op = call.op;
  const int order = spline_order(op.name(), options.interpolation);
  require_interpolable(op.name(), order, {options.border, options.constant});
  const pixel_type real = op.working_real(call.values().type(), call.dst_type());
  const spline_prefilter prefilter(order, real);
  call.reaches(static_cast<double>(prefilter.reach()), options.border);
  const array_ref& dst = call.dst();
  dims axes;
  for (std::size_t axis = dst.extents.size(); axis-- > 0;) {
    if (dst.extents[axis] > 1) axes.push_back(axis);
  }
  if (order < 2 || axes.empty() || dst.size() == 0) {
    store(op, call.values(), dst);
    return;
  }
  macros definitions = border_macros(options.border);
  prefilter.define(op, definitions.type("REAL", real));
  compiled_program& program = op.build({&kernels::border_cl, &kernels::spline_cl}, definitions);
  // The kernel has zeros for a constant border.
  const double level = options.border == border::constant ? options.constant : 0;
  array_ref src = level == 0 && call.values().type() == real
                      ? call.src()
                      : stored(op, convert(call.values(), real) - level);
  write_result(op, dst, real, rounding::to_nearest, [&](const array_ref& out) {
    for (const std::size_t axis : axes) {
      const array_ref filtered = axis == axes.back() ? out : op.temporary(real, src.extents);
      prefilter.run(op, program, src, filtered, axis);
      src = filtered;
    }
    if (level != 0) store(op, term(out) + level, out);
  });
}

}  // namespace clespan::detail
