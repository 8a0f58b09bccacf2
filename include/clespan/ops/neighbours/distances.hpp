#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/launch/sized_output.hpp>
#include <clespan/launch/typed_numbers.hpp>
#include <clespan/ops/neighbours/bounds.hpp>
#include <clespan/ops/neighbours/relation.hpp>
#include <clespan/ops/neighbours/summary.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline array_ref fill_distance_matrix(const array_ref& across,
                                                           const array_ref& down,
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

/// `source` is a distance matrix if the neighbours are a matrix, and otherwise their points.
CLESPAN_HOST_CONTROL inline array_ref summarise_links(std::string_view name, list_summary how,
                                                      const array_ref& source,
                                                      const relation& neighbours,
                                                      const sized_output& output) {
  const operation op(name, output.anchor(source));
  const graph_state* const graph = neighbours.graph();
  array_ref dst = output.of_shape(op, neighbours.vector_extents());
  require_shape(name, graph != nullptr ? "points" : "distances", source.extents,
                {dst.extents[0], graph != nullptr ? graph->axes() : dst.extents[0]});
  const key_lists lists = neighbours.lists(op, how, false);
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

template <list_summary How, class Source, class Neighbors, class... Dst>
auto summarise_distances(std::string_view name, const Source& source, const Neighbors& neighbors,
                         const Dst&... dst) {
  static_assert(rank_of<Source> == 2, "clespan: a distance matrix or point list has two axes");
  const array_ref& in = ref_of(source);
  const auto fill = [&](const sized_output& output) {
    return summarise_links(name, How, in, relation(neighbors), output);
  };
  return with_sized_output<real_for<Source>, 1>(fill, dst...);
}

enum class extreme : std::uint8_t { nearest, farthest };

CLESPAN_HOST_CONTROL inline array_ref summarise_columns(std::string_view name, list_summary how,
                                                        extreme which, const array_ref& matrix,
                                                        std::int64_t n,
                                                        const sized_output& output) {
  const operation op(name, output.anchor(matrix));
  const std::size_t height = matrix.extents[0];
  const std::size_t width = matrix.extents[1];
  const std::size_t left_out = (std::min)(height, std::size_t{height == width ? 2U : 1U});
  const std::size_t count = (std::min)(checked_neighbour_count(name, n), height - left_out);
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

template <class Matrix, class... Dst>
auto summarise_extremes(std::string_view name, list_summary how, extreme which,
                        const Matrix& distances, std::int64_t n, const Dst&... dst) {
  require_dense_matrix<Matrix>();
  const array_ref& in = ref_of(distances);
  const auto fill = [&](const sized_output& out) {
    return summarise_columns(name, how, which, in, n, out);
  };
  return with_sized_output<real_for<Matrix>, 1>(fill, dst...);
}

}  // namespace detail

/// The Euclidean distances between two lists of n and m points, one in each row, as a matrix of
/// shape (m + 1, n + 1): entry (j + 1, i + 1) is from `points0[i]` to `points1[j]`, and row and
/// column 0 are 0. Throws shape_error if the points differ in length, and out_of_memory.
template <readable Points0, readable Points1, writable Dst>
void generate_distance_matrix(const Points0& points0, const Points1& points1, Dst&& dst,
                              const neighbor_options& options = {}) {
  static_assert(detail::rank_of<Points0> == 2 && detail::rank_of<Points1> == 2,
                "clespan: a point list has one row for each point");
  detail::fill_distance_matrix(detail::ref_of(points0), detail::ref_of(points1),
                               detail::sized_output(detail::ref_of(dst)), options.spacing);
}

/// As above, into a new real matrix.
template <readable Points0, readable Points1>
[[nodiscard]] auto generate_distance_matrix(const Points0& points0, const Points1& points1,
                                            const neighbor_options& options = {}) {
  static_assert(detail::rank_of<Points0> == 2 && detail::rank_of<Points1> == 2,
                "clespan: a point list has one row for each point");
  using real = detail::real_for<Points0, Points1>;
  return detail::access::make<device_array<real, 2>>(
      detail::fill_distance_matrix(detail::ref_of(points0), detail::ref_of(points1),
                                   detail::sized_output(pixel_type_of<real>), options.spacing));
}

/// The least distance from each object to its neighbours, or 0 if it has none. With a matrix of
/// neighbours, `source` is a matrix of distances, and the background is left out. With a graph it
/// has one point for each object, in pixels, and the graph's spacing applies. A new vector is real.
template <readable Source, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto minimum_distance_touching_neighbors(const Source& source,
                                                       const Neighbors& neighbors, Dst&&... dst) {
  return detail::summarise_distances<detail::list_summary::minimum>(
      "minimum_distance_touching_neighbors", source, neighbors, dst...);
}

/// The greatest distance from each object to its neighbours, or 0 if it has none. With a matrix of
/// neighbours, `source` is a matrix of distances, and the background is left out. With a graph it
/// has one point for each object, in pixels, and the graph's spacing applies. A new vector is real.
template <readable Source, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto maximum_distance_touching_neighbors(const Source& source,
                                                       const Neighbors& neighbors, Dst&&... dst) {
  return detail::summarise_distances<detail::list_summary::maximum>(
      "maximum_distance_touching_neighbors", source, neighbors, dst...);
}

/// The mean distance from each object to its neighbours, or 0 if it has none. With a matrix of
/// neighbours, `source` is a matrix of distances, and the background is left out. With a graph it
/// has one point for each object, in pixels, and the graph's spacing applies. A new vector is real.
template <readable Source, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto mean_distance_touching_neighbors(const Source& source,
                                                    const Neighbors& neighbors, Dst&&... dst) {
  return detail::summarise_distances<detail::list_summary::mean>("mean_distance_touching_neighbors",
                                                                 source, neighbors, dst...);
}

/// The greatest of the `n` least distances in each column, or of all if there are fewer. Row 0 is
/// left out, as is the diagonal of a square matrix. Throws argument_error if `n` is below 1.
template <readable Matrix, writable Dst>
void maximum_distance_n_nearest_neighbors(const Matrix& distances, Dst&& dst, std::int64_t n = 1) {
  detail::summarise_extremes("maximum_distance_n_nearest_neighbors", detail::list_summary::maximum,
                             detail::extreme::nearest, distances, n, dst);
}

/// As above, into a new real vector.
template <readable Matrix>
[[nodiscard]] auto maximum_distance_n_nearest_neighbors(const Matrix& distances,
                                                        std::int64_t n = 1) {
  return detail::summarise_extremes("maximum_distance_n_nearest_neighbors",
                                    detail::list_summary::maximum, detail::extreme::nearest,
                                    distances, n);
}

/// The mean of the `n` least distances in each column, or of all if there are fewer. Row 0 is left
/// out, as is the diagonal of a square matrix. Throws argument_error if `n` is below 1.
template <readable Matrix, writable Dst>
void mean_distance_n_nearest_neighbors(const Matrix& distances, Dst&& dst, std::int64_t n = 1) {
  detail::summarise_extremes("mean_distance_n_nearest_neighbors", detail::list_summary::mean,
                             detail::extreme::nearest, distances, n, dst);
}

/// As above, into a new real vector.
template <readable Matrix>
[[nodiscard]] auto mean_distance_n_nearest_neighbors(const Matrix& distances, std::int64_t n = 1) {
  return detail::summarise_extremes("mean_distance_n_nearest_neighbors", detail::list_summary::mean,
                                    detail::extreme::nearest, distances, n);
}

/// The mean of the `n` greatest distances in each column, or of all if there are fewer. Row 0 is
/// left out, as is the diagonal of a square matrix. Throws argument_error if `n` is below 1.
template <readable Matrix, writable Dst>
void mean_distance_n_farthest_neighbors(const Matrix& distances, Dst&& dst, std::int64_t n = 1) {
  detail::summarise_extremes("mean_distance_n_farthest_neighbors", detail::list_summary::mean,
                             detail::extreme::farthest, distances, n, dst);
}

/// As above, into a new real vector.
template <readable Matrix>
[[nodiscard]] auto mean_distance_n_farthest_neighbors(const Matrix& distances, std::int64_t n = 1) {
  return detail::summarise_extremes("mean_distance_n_farthest_neighbors",
                                    detail::list_summary::mean, detail::extreme::farthest,
                                    distances, n);
}

}  // namespace clespan
