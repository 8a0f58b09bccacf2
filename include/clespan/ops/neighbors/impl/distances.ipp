#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/ops/neighbors/distances.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref fill_distance_matrix(const array_ref& across, const array_ref& down,
                                            const sized_output& output,
                                            const voxel_spacing& spacing) {
  const operation op("generate_distance_matrix", output.anchor(across));
  const std::size_t axes = across.extents[1];
  require_shape(op.name(), "points1", down.extents, {down.extents[0], axes});
  const std::array<double, 3> given =
      checked_spacing(op.name(), spacing, spacing.rank() == 0 ? 1 : axes);
  std::vector<double> steps(axes, given[0]);
  for (std::size_t axis = 0; axis < spacing.rank(); ++axis) steps[axis] = given.at(axis);
  array_ref dst = output.of_shape(
      op, matrix_extents(op, down.extents[0] + 1, across.extents[0] + 1, output.type()));
  const pixel_type real = op.working_real(real_type({across.type, down.type}), dst.type);
  const array_ref first = converted_buffer(op, op.input("points0", across), real);
  const array_ref second = converted_buffer(op, op.input("points1", down), real);
  const array_ref scale = upload_reals(op, real, steps);
  const volume_extents size = op.volume_of(dst);
  const array_ref distances = real == dst.type ? dst : op.temporary(real, dst.extents);
  op.write(distances, {&first, &second}, [&](const array_ref& out) {
    value_program(op, real, real)
        .run("fill_distance_matrix", out.extents[1] * divide_up(out.extents[0], matrix_strip),
             {reads(first), reads(second), reads(scale), static_cast<cl_uint>(axes), size.width,
              size.height, writes(out)});
  });
  if (real != dst.type) convert_pixels(op, distances, dst, rounding::to_nearest);
  return dst;
}

CLESPAN_DECL array_ref summarise_links(std::string_view name, list_summary how,
                                       const array_ref& source, const relation& neighbors,
                                       const sized_output& output) {
  const operation op(name, output.anchor(source));
  const graph_state* const graph = neighbors.graph();
  array_ref dst = output.of_shape(op, neighbors.vector_extents());
  require_shape(name, graph != nullptr ? "points" : "distances", source.extents,
                {dst.extents[0], graph != nullptr ? graph->axes() : dst.extents[0]});
  const key_lists lists = neighbors.lists(op, how, false);
  const key_lists distances{lists.rows, lists.longest, lists.offsets,
                            op.temporary(pixel_type::uint64, lists.keys.extents)};
  const pixel_type type = graph != nullptr ? op.working_real(source.type, dst.type) : source.type;
  const list_summariser summarise(op, how, type, dst.type);
  if (graph != nullptr) {
    const std::vector<double> steps(graph->steps().data(), graph->steps().data() + graph->axes());
    summarise.program().run("list_point_distances", lists.keys.size(),
                            {reads(lists.offsets), lists.row_count(), reads(lists.keys),
                             reads(converted_buffer(op, op.input("points", source), type)),
                             reads(upload_reals(op, type, steps)),
                             static_cast<cl_uint>(steps.size()), writes(distances.keys)});
  } else {
    summarise.program().run("list_matrix_distances", lists.keys.size(),
                            {reads(lists.offsets), lists.row_count(), reads(lists.keys),
                             reads(op.input("distances", source)), writes(distances.keys)});
  }
  return relation::deliver(op, summarise(distances), dst);
}

CLESPAN_DECL array_ref summarise_columns(std::string_view name, list_summary how, extreme which,
                                         const array_ref& matrix, std::int64_t n,
                                         const sized_output& output) {
  const operation op(name, output.anchor(matrix));
  const std::size_t height = matrix.extents[0];
  const std::size_t width = matrix.extents[1];
  const std::size_t left_out = (std::min)(height, std::size_t{height == width ? 2U : 1U});
  const std::size_t count = (std::min)(checked_neighbor_count(name, n), height - left_out);
  array_ref dst = output.of_shape(op, {width});
  if (width == 0) return dst;
  // The best of each strip of a column are found side by side, and then merged.
  const std::size_t strip_rows = (std::min)((std::max)(std::size_t{256}, 16 * count), height);
  const std::size_t strips = count > 0 ? divide_up(height - 1, strip_rows) : 0;
  key_lists best = even_lists(op, width, strips * count, 0);
  const volume_extents size = op.volume_of(matrix);
  const bool reverse = which == extreme::farthest;
  const list_summariser summarise(op, how, matrix.type, dst.type);
  summarise.program().run(
      "list_extreme_distances", width * strips,
      {reads(op.input("distances", matrix)), size.width, size.height,
       static_cast<cl_uint>(strip_rows), static_cast<cl_uint>(strips), static_cast<cl_uint>(count),
       static_cast<cl_int>(reverse), writes(best.keys)});
  sort_lists(op, best);
  convert_pixels(op, summarise(best, count, reverse), dst, rounding::to_nearest);
  return dst;
}

}  // namespace clespan::detail
