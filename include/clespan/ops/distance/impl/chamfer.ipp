#pragma once

// A shortest path can take its steps in any order. So it is enough to relax the distances once
// along each direction in which a step may go.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/distance/chamfer.hpp>
#include <clespan/ops/distance/impl/nearest.hpp>

namespace clespan::detail {

/// As relax_lines.cl does, with `lead` counted from x.
CLESPAN_DECL void relax_lines(const operation& op, const array_ref& distances, std::size_t lead,
                              const std::array<cl_int, 2>& slant) {
  const kernel_tuning& tuning = op.tuning();
  const triple xyz = xyz_of(distances.extents);
  const std::array<std::uint64_t, 3> strides{1, xyz[0], xyz[0] * xyz[1]};
  const std::size_t middle = lead == 1 ? 2 : 1;
  const std::size_t length = xyz[lead];
  compiled_program& program =
      op.build({&kernels::relax_lines_cl}, macros().type("STEPS", distances.type));
  std::vector<argument> arguments{
      writes(distances),
      vector_argument(std::array{static_cast<cl_int>(xyz[0]), static_cast<cl_int>(xyz[middle]),
                                 static_cast<cl_int>(length), cl_int{1}}),
      vector_argument(std::array<std::uint64_t, 4>{1, strides.at(middle), strides.at(lead), 0}),
      vector_argument(slant)};
  if (tuning.for_cpu) {
    op.run(program, "relax_lines", lead == 0 ? xyz[1] * xyz[2] : xyz[middle], arguments);
    return;
  }
  // Bands fill the device, but each may have to look at all the others of its line.
  const std::size_t lines = distances.size() / length;
  const auto shortest = static_cast<std::size_t>(std::sqrt(static_cast<double>(length))) + 8;
  const std::size_t band_length =
      (std::max)(divide_up(length, divide_up(tuning.enough_bands, lines)), shortest);
  const std::size_t bands = divide_up(length, band_length);
  const array_ref ends = op.temporary(pixel_type::uint64, {lines * bands});
  arguments.insert(arguments.end(), {writes(ends), static_cast<cl_int>(bands),
                                     static_cast<cl_int>(band_length), cl_int{1}});
  const std::size_t groups = divide_up(lines * bands, tuning.group);
  if (bands > 1) op.run(program, "relax_lines", groups, arguments);
  arguments.back() = cl_int{0};
  op.run(program, "relax_lines", groups, arguments);
}

/// The steps to the nearest zero in the same row, in a type whose greatest value exceeds them all.
CLESPAN_DECL array_ref steps_along_rows(const operation& op, const array_ref& src) {
  const triple xyz = xyz_of(src.extents);
  const pixel_type type =
      xyz[0] + xyz[1] + xyz[2] <= UINT16_MAX ? pixel_type::uint16 : pixel_type::uint32;
  if (op.tuning().for_cpu) {
    array_ref distances = stored(op, formula(type, "a == 0 ? 0 : ~0U", {src}));
    relax_lines(op, distances, 0, {0, 0});
    return distances;
  }
  // A GPU's items would not coalesce along x, so it searches bits, as for Euclidean distances.
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  const integer_metric metric = metric_for(op.name(), src.extents, {}, unlimited);
  const array_ref offsets = nearest_search(op, src, metric, {}).run_pass(0, {}, unlimited);
  const char* const steps = offsets.pixel_bytes() == 4
                                ? "as_short2(a).x == SHRT_MIN ? ~0U : abs(as_short2(a).x)"
                                : "as_int2(a).x == INT_MIN ? ~0U : abs(as_int2(a).x)";
  return stored(op, formula(type, steps, {offsets}));
}

CLESPAN_DECL void distance_transform_cdt(const filter_call& call, chamfer_metric metric) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  if (call.src.size() == 0) return;
  static_cast<void>(op.volume_of(call.src));
  const array_ref distances = steps_along_rows(op, call.src);
  const cl_int most = metric == chamfer_metric::chessboard ? 1 : 0;
  for (std::size_t lead = 1; lead < distances.extents.size(); ++lead) {
    const cl_int most_y = lead == 2 ? most : 0;
    for (cl_int y = -most_y; y <= most_y; ++y) {
      for (cl_int x = -most; x <= most; ++x) relax_lines(op, distances, lead, {x, y});
    }
  }
  const pixel_type type = call.dst.type;
  store(op,
        formula(type, "a ? b : c",
                {term(distances) == highest_whole(distances.type).low,
                 convert(std::numeric_limits<double>::infinity(), type), convert(distances, type)}),
        call.dst);
}

}  // namespace clespan::detail
