#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <clespan/ops/transform/affine.hpp>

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

/// `map`, about the middle of the array if the options say so, and then `shift`.
CLESPAN_DECL sampling centred_sampling(std::string_view name, const dims& extents,
                                       const affine_map& map, std::span<const double> shift,
                                       const transform_options& options) {
  require_finite_values(name, "translation", shift);
  const vector3 lengths = lengths_of(extents);
  const auto by = [&](double part) {
    return affine_map::translation({part * lengths[0], part * lengths[1], part * lengths[2]});
  };
  const affine_map placed = options.centered ? by(-0.5).then(map).then(by(0.5)) : map;
  return sampling_of(name, extents, placed.then(affine_map::translation(on_three_axes(shift, 0))),
                     options.interpolation, options.resize);
}

CLESPAN_DECL sampling rigid_sampling(std::string_view name, const dims& extents,
                                     const vector3& angles, std::span<const double> shift,
                                     const transform_options& options) {
  require_finite_values(name, "angle", angles);
  affine_map turn;
  for (std::size_t axis = 3; axis-- > 0;)
    turn = turn.then(affine_map::rotation(axis, angles[axis]));
  return centred_sampling(name, extents, turn, shift, options);
}

CLESPAN_DECL sampling scale_sampling(const dims& extents, std::span<const double> factor,
                                     const transform_options& options) {
  require_finite_values("scale", "factor", factor);
  return centred_sampling("scale", extents, affine_map::scaling(on_three_axes(factor, 1)), {},
                          options);
}

CLESPAN_DECL sampling translate_sampling(const dims& extents, std::span<const double> shift,
                                         const translate_options& options) {
  return centred_sampling("translate", extents, {}, shift, {options.interpolation, false});
}

}  // namespace clespan::detail
