#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <clespan/base/impl/finite.hpp>
#include <clespan/ops/transform/affine.hpp>
#include <clespan/ops/transform/impl/samplings.hpp>

namespace clespan::detail {

CLESPAN_DECL affine_map affine_map_of(std::span<const double> matrix, std::size_t rank) {
  require_finite_values("affine_transform", "matrix", matrix);
  const std::span<const double> last_row = matrix.last(rank + 1);
  for (std::size_t column = 0; column <= rank; ++column) {
    if (last_row[column] != (column == rank ? 1 : 0)) {
      fail<argument_error>({"affine_transform: the last row of matrix has ", last_row[column],
                            " in column ", column, ", but must be zeros and then 1"});
    }
  }
  affine_map map;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const std::span<const double> row = matrix.subspan(axis * (rank + 1), rank + 1);
    map.linear[3 - rank + axis] = on_three_axes(row.first(rank), 0);
    map.shift[3 - rank + axis] = row[rank];
  }
  return map;
}

/// By `map`, about the middle of the image if the options say so, and then `shift`.
CLESPAN_DECL sampling sampling_by(const sampled_image& src, const affine_map& map,
                                  axis_values shift, const transform_options& options,
                                  const dims& size = {}) {
  require_finite_values(src.name, "translation", shift);
  const vector3 lengths = lengths_of(src.extents);
  const auto by = [&](double part) {
    return affine_map::translation({part * lengths[0], part * lengths[1], part * lengths[2]});
  };
  const affine_map placed = options.centered ? by(-0.5).then(map).then(by(0.5)) : map;
  return sampling_of(src, placed.then(affine_map::translation(on_three_axes(shift, 0))),
                     {options.interpolation, options.border, options.constant, options.antialias,
                      options.ends_at_centers},
                     options.resize, size);
}

CLESPAN_DECL sampling affine_sampling(const sampled_image& src, std::span<const double> matrix,
                                      const dims& size, const transform_options& options) {
  return sampling_by(src, affine_map_of(matrix, src.extents.size()), {}, options, size);
}

CLESPAN_DECL sampling scale_sampling(const sampled_image& src, axis_values factor,
                                     const transform_options& options) {
  require_finite_values(src.name, "factor", factor);
  return sampling_by(src, affine_map::scaling(on_three_axes(factor, 1)), {}, options);
}

CLESPAN_DECL sampling rigid_sampling(const sampled_image& src, axis_values translation,
                                     const std::array<double, 3>& angles,
                                     const transform_options& options) {
  require_finite_values(src.name, "angle", angles);
  affine_map turn;
  for (std::size_t axis = 3; axis-- > 0;)
    turn = turn.then(affine_map::rotation(axis, angles[axis]));
  return sampling_by(src, turn, translation, options);
}

CLESPAN_DECL void affine_transform(call& call, std::span<const double> matrix, const dims& size,
                                   const transform_options& options) {
  resample(call, affine_sampling(call, matrix, size, options));
}

CLESPAN_DECL void translate(call& call, axis_values translation, const translate_options& options) {
  rigid_transform(call, translation, {}, as_transform(options));
}

CLESPAN_DECL void scale(call& call, axis_values factor, const transform_options& options) {
  resample(call, scale_sampling(call, factor, options));
}

CLESPAN_DECL void rigid_transform(call& call, axis_values translation,
                                  const std::array<double, 3>& angles,
                                  const transform_options& options) {
  resample(call, rigid_sampling(call, translation, angles, options));
}

}  // namespace clespan::detail
