#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <clespan/ops/filter/rank.hpp>

namespace clespan::detail {

/// The network for a box of 3x3, 5x5 or 3x3x3 pixels; null for any other footprint.
CLESPAN_DECL const std::string* network_for(const footprint& area) {
  const auto [x, y, z] = area.radii;
  if (!area.is_box || x != y || x == 0 || x + z > 2) return nullptr;
  // Never destroyed, since a static object's destructor may still filter.
  static const auto* const networks = new std::array<std::string, 3>{
      median_network(1, 0).code(), median_network(2, 0).code(), median_network(1, 1).code()};
  return &(*networks)[z == 1 ? 2 : x == 2 ? 1 : 0];
}

CLESPAN_DECL void filter_median(const filter_call& call, std::span<const double> radii,
                                connectivity shape, const median_options& options) {
  const operation& op = call.op;
  const footprint area = footprint_of(call, radii, shape, options.border);
  const filter_options edge{options.border, options.constant};
  const bool skips_nan = options.skip_nan && facts(call.src.type).is_real;
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    stencil_program program{&kernels::rank_cl, out.type, pixel_type::float32,
                            &kernels::order_keys_cl};
    if (const std::string* network = network_for(area); network != nullptr && !skips_nan) {
      program.kernels = &kernels::median_network_cl;
      program.definitions.set("RADIUS", area.radii[0]).set("RADIUS_Z", area.radii[2]);
      program.definitions.set("NETWORK", *network);
      stencil(op, call.src, program, edge).run("median_by_network", out, 128, {}, {2, 2});
      return;
    }
    const std::vector<int4> rows = rows_of(op, area);
    const std::uint64_t pixels = pixels_in(rows);
    require_few(op, pixels, "pixels");
    const array_ref table = upload_offsets(op, rows);
    const std::uint64_t steps = (std::min)(pixels, std::uint64_t{8 * out.pixel_bytes()}) + 2;
    stencil(op, call.src, program, edge)
        .run("median_by_counting", out, pixels * steps,
             {reads(table), static_cast<cl_int>(rows.size()), static_cast<cl_uint>(pixels),
              cl_int{skips_nan}});
  });
}

CLESPAN_DECL void filter_mode(const filter_call& call, std::span<const double> radii,
                              connectivity shape) {
  const operation& op = call.op;
  const std::vector<int4> rows = rows_of(op, footprint_of(call, radii, shape, border::nearest));
  const std::uint64_t pixels = pixels_in(rows);
  require_few(op, pixels, "pixels");
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    const array_ref table = upload_offsets(op, rows);
    const std::uint64_t steps =
        out.pixel_bytes() == 1 ? (std::min)(pixels, std::uint64_t{256}) : pixels;
    stencil(op, call.src,
            {&kernels::rank_cl, out.type, pixel_type::float32, &kernels::order_keys_cl},
            {border::constant})
        .run("mode_by_counting", out, pixels * steps,
             {reads(table), static_cast<cl_int>(rows.size())});
  });
}

}  // namespace clespan::detail
