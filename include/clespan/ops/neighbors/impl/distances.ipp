#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/expr/typed_numbers.hpp>
#include <clespan/ops/neighbors/distances.hpp>
#include <clespan/ops/neighbors/impl/bounds.hpp>
#include <clespan/ops/neighbors/impl/dense.hpp>
#include <clespan/ops/neighbors/impl/relation_rows.hpp>
#include <clespan/ops/neighbors/impl/summary.hpp>

namespace clespan::detail {

/// The `spacing` of distance_between(): the steps in a unit that keeps their squares in range, and
/// then that unit. It is a power of two, so nothing is rounded.
CLESPAN_DECL array_ref upload_spacing(const operation& op, pixel_type real,
                                      std::vector<double> steps) {
  const double longest = steps.empty() ? 1 : *std::max_element(steps.begin(), steps.end());
  const double unit = std::ldexp(1.0, std::ilogb(longest));
  for (double& step : steps) step /= unit;
  steps.push_back(unit);
  return upload_reals(op, real, steps);
}

CLESPAN_DECL void generate_distance_matrix(call& call, const term& points1,
                                           const neighbor_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const voxel_spacing& spacing = options.spacing;
  const std::size_t axes = call.extents()[1];
  const std::size_t down = points1.extents()[0];
  require_shape(op.name(), "points1", points1.extents(), {down, axes});
  const std::array<double, 3> given =
      checked_spacing(op.name(), spacing, spacing.rank() == 0 ? 1 : axes);
  std::vector<double> steps(axes, given[0]);
  for (std::size_t axis = 0; axis < spacing.rank(); ++axis) steps[axis] = given.at(axis);
  const array_ref& dst =
      call.dst(matrix_extents(op, down + 1, call.extents()[0] + 1, call.dst_type()));
  const pixel_type real =
      op.working_real(real_type({call.values().type(), points1.type()}), dst.type);
  const array_ref first = converted_buffer(op, call.input("points0", call.values()), real);
  const array_ref second = converted_buffer(op, call.input("points1", points1), real);
  const array_ref scale = upload_spacing(op, real, steps);
  const volume_extents size = op.volume_of(dst);
  write_result(op, dst, real, rounding::to_nearest, [&](const array_ref& out) {
    value_program(op, real, real)
        .run("fill_distance_matrix", out.extents[1] * divide_up(out.extents[0], matrix_strip),
             {reads(first), reads(second), reads(scale), static_cast<cl_uint>(axes), size.width,
              size.height, writes(out)},
             matrix_strip * (axes + 1));
  });
}

/// The first input is a distance matrix if the neighbours are a matrix, and otherwise their points.
CLESPAN_DECL void summarise_links(call& call, const term& neighbors, const graph_state* graph,
                                  list_summary how) {
  call.needs_whole_image();
  const operation& op = call.op;
  const relation_rows rows{call.input("neighbors", neighbors), graph};
  const array_ref& dst = call.dst(rows.vector_extents());
  require_shape(op.name(), graph != nullptr ? "points" : "distances", call.extents(),
                {dst.extents[0], graph != nullptr ? graph->pixel().rank : dst.extents[0]});
  const array_ref& source = call.src();
  const key_lists lists = rows.lists(op, how, false);
  const key_lists distances{lists.rows, lists.longest, lists.offsets,
                            op.temporary(pixel_type::uint64, lists.keys.extents)};
  const pixel_type type = graph != nullptr ? op.working_real(source.type, dst.type) : source.type;
  const list_summariser summarise(op, how, type, dst.type);
  if (graph != nullptr) {
    const pixel_size& pixel = graph->pixel();
    const std::vector<double> steps(pixel.steps.data(), pixel.steps.data() + pixel.rank);
    summarise.program().run(
        "list_point_distances", lists.keys.size(),
        {reads(lists.offsets), lists.row_count(), reads(lists.keys),
         reads(converted_buffer(op, source, type)), reads(upload_spacing(op, type, steps)),
         static_cast<cl_uint>(pixel.rank), writes(distances.keys)});
  } else {
    summarise.program().run("list_matrix_distances", lists.keys.size(),
                            {reads(lists.offsets), lists.row_count(), reads(lists.keys),
                             reads(source), writes(distances.keys)});
  }
  deliver_rows(op, summarise(distances), dst,
               graph != nullptr ? rounding::to_nearest : rounding_of(how));
}

CLESPAN_DECL void summarise_columns(call& call, list_summary how, extreme which, std::int64_t n) {
  call.needs_whole_image();
  const operation& op = call.op;
  const std::size_t wanted = checked_neighbor_count(op.name(), n);
  const std::size_t height = call.extents()[0];
  const std::size_t width = call.extents()[1];
  const array_ref& dst = call.dst({width});
  if (width == 0) return;
  const array_ref& matrix = call.src();
  const bool skips_diagonal = is_within_one_list(op, matrix);
  const std::size_t left_out = (std::min)(height, std::size_t{skips_diagonal ? 2U : 1U});
  const std::size_t count = (std::min)(wanted, height - left_out);
  // The best of each strip of a column are found side by side, and then merged.
  const std::size_t strip_rows = (std::min)((std::max)(std::size_t{256}, 16 * count), height);
  const std::size_t strips = count > 0 ? divide_up(height - 1, strip_rows) : 0;
  key_lists best = even_lists(op, width, strips * count, 0);
  const volume_extents size = op.volume_of(matrix);
  const bool reverse = which == extreme::farthest;
  const list_summariser summarise(op, how, matrix.type, dst.type);
  summarise.program().run(
      "list_extreme_distances", width * strips,
      {reads(matrix), size.width, size.height, static_cast<cl_int>(skips_diagonal),
       static_cast<cl_uint>(strip_rows), static_cast<cl_uint>(strips), static_cast<cl_uint>(count),
       static_cast<cl_int>(reverse), writes(best.keys)},
      8 * strip_rows);
  sort_lists(op, best);
  deliver_rows(op, summarise(best, count, reverse), dst, rounding_of(how));
}

}  // namespace clespan::detail
