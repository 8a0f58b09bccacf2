#pragma once

// Resizing, pyramids, warps and splines. warping_rows.py has the same rows for the peers.

#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>

#include "cells.hpp"

namespace bench {

/// Smooth displacements of up to 5 pixels, or with `is_absolute` the places that they lead to.
inline auto wavy_field(const cle::shape<2>& size, bool is_absolute) {
  cle::host_array<float, 3> field(cle::shape{2, size[0], size[1]});
  const std::size_t area = size.size();
  for (std::size_t row = 0, i = 0; row < size[0]; ++row) {
    for (std::size_t column = 0; column < size[1]; ++column, ++i) {
      const auto y = static_cast<double>(row);
      const auto x = static_cast<double>(column);
      field[i] = static_cast<float>((5 * std::sin(x / 50)) + (is_absolute ? y : 0));
      field[area + i] = static_cast<float>((5 * std::cos(y / 70)) + (is_absolute ? x : 0));
    }
  }
  return std::make_shared<cle::device_array<float, 3>>(cle::push(field));
}

/// Calls `visit(name, work)` for each row.
template <class Visit>
void for_warping_rows(const cell_inputs& in, const Visit& visit) {
  using enum cle::interpolation;
  visit("warping_shrink", [&] { return cle::rescale(in.floats, 0.3); });
  visit("warping_enlarge", [&] { return cle::rescale(in.frame_floats, 2.5); });
  visit("warping_local_mean", [&] { return cle::downscale_local_mean(in.image, 4); });
  visit("warping_local_mean_3d", [&] { return cle::downscale_local_mean(*in.slab, 2); });
  visit("warping_reduce", [&] { return cle::pyramid_reduce(in.floats); });
  visit("warping_expand", [&] { return cle::pyramid_expand(in.frame_floats); });
  visit("warping_gaussian", [&] { return std::move(cle::pyramid_gaussian(in.floats, 4).back()); });
  visit("warping_laplacian",
        [&] { return std::move(cle::pyramid_laplacian(in.floats, 4).back()); });
  visit("warping_field", [&in, field = wavy_field(in.floats.shape(), false)] {
    return cle::warp(in.floats, *field);
  });
  visit("warping_coordinates", [&in, places = wavy_field(in.floats.shape(), true)] {
    return cle::map_coordinates(in.floats, *places, {cubic, cle::border::mirror});
  });
  visit("warping_quintic", [&] {
    return cle::translate(in.frame_floats, {1.3, -2.6}, {quintic, cle::border::mirror});
  });
  visit("warping_spline_filter", [&] { return cle::spline_filter(in.floats); });
}

}  // namespace bench
