#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include <clespan/kernels/measure.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/outlines.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>

namespace clespan::detail {

using direction3 = std::array<double, 3>;

CLESPAN_DECL double dot_product(const direction3& a, const direction3& b) {
  return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}

CLESPAN_DECL direction3 cross_product(const direction3& a, const direction3& b) {
  return {(a[1] * b[2]) - (a[2] * b[1]), (a[2] * b[0]) - (a[0] * b[2]),
          (a[0] * b[1]) - (a[1] * b[0])};
}

/// `a` times `p` and `b` times `q`, scaled to a length of 1.
CLESPAN_DECL direction3 unit_blend(const direction3& a, double p, const direction3& b, double q) {
  const direction3 sum{(a[0] * p) + (b[0] * q), (a[1] * p) + (b[1] * q), (a[2] * p) + (b[2] * q)};
  const double length = std::sqrt(dot_product(sum, sum));
  return {sum[0] / length, sum[1] / length, sum[2] / length};
}

/// The share of all lines through a point that are nearer to `own` than to the others.
CLESPAN_DECL double share_of_sphere(const direction3& own, const std::vector<direction3>& all) {
  const direction3 across =
      cross_product(own, std::abs(own[0]) < 0.5 ? direction3{1, 0, 0} : direction3{0, 1, 0});
  const direction3 down = cross_product(own, across);
  // A square that is wider than any such cell is cut by each rival in turn.
  std::vector<direction3> cell{unit_blend(own, 1, across, 9), unit_blend(own, 1, down, 9),
                               unit_blend(own, 1, across, -9), unit_blend(own, 1, down, -9)};
  for (const direction3& rival : all) {
    for (const double sign : {1.0, -1.0}) {
      const auto lead = [&](const direction3& at) {
        return dot_product(at, own) - (sign * dot_product(at, rival));
      };
      std::vector<direction3> kept;
      for (std::size_t i = 0; i < cell.size(); ++i) {
        const direction3& from = cell[i];
        const direction3& to = cell[(i + 1) % cell.size()];
        if (lead(from) >= 0) kept.push_back(from);
        if (lead(from) * lead(to) < 0)
          kept.push_back(unit_blend(from, std::abs(lead(to)), to, std::abs(lead(from))));
      }
      cell = std::move(kept);
    }
  }
  double solid_angle = 0;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    const direction3& from = cell[i];
    const direction3& to = cell[(i + 1) % cell.size()];
    solid_angle +=
        2 * std::atan2(std::abs(dot_product(own, cross_product(from, to))),
                       1 + dot_product(own, from) + dot_product(from, to) + dot_product(to, own));
  }
  return solid_angle / (2 * std::numbers::pi);
}

/// What one entry into an object adds to its outline, along each of the kernel's directions.
CLESPAN_DECL std::array<double, crofton_directions> crofton_weights(const pixel_size& pixel) {
  const auto [x, y, z] = pixel.steps_from_x();
  const bool is_deep = pixel.dimensions() == 3;
  std::array<double, crofton_directions> weights{};
  std::vector<direction3> units;
  for (std::size_t k = 0; k < (is_deep ? crofton_directions : 4) && pixel.dimensions() > 1; ++k) {
    const auto way = [k](std::size_t stride) {
      const std::size_t digit = (14 + k) / stride % 3;
      return static_cast<double>(digit) - 1;
    };
    const direction3 step{way(1) * x, way(3) * y, way(9) * z};
    weights.at(k) = pixel.volume() / std::sqrt(dot_product(step, step));
    units.push_back(unit_blend(step, 1, step, 0));
  }
  const double slope = std::atan2(y, x);
  const std::array<double, 4> angles{slope, std::numbers::pi / 4, (std::numbers::pi / 2) - slope,
                                     std::numbers::pi / 4};
  for (std::size_t k = 0; k < units.size(); ++k)
    weights.at(k) *= is_deep ? 4 * share_of_sphere(units[k], units) : angles.at(k);
  return weights;
}

CLESPAN_DECL outline_format::outline_format(const pixel_size& pixel)
    : weights_(crofton_weights(pixel)), steps_(pixel.steps_from_x()) {}

CLESPAN_DECL void outline_format::read(const std::uint32_t* record, object_outlines& into,
                                       std::size_t object) const {
  const auto count = [record](std::size_t k) {
    return (0x1p32 * record[(2 * k) + 1]) + record[2 * k];
  };
  for (std::size_t k = 0; k < weights_.size(); ++k)
    into.crofton[object] += weights_.at(k) * count(k);
  into.euler_number[object] = count(13) - count(14);
  const double diagonal = std::hypot(steps_[0], steps_[1]);
  into.path[object] =
      ((count(15) * steps_[0]) + (count(16) * steps_[1]) + (count(17) * diagonal)) / 12;
}

CLESPAN_DECL array_ref count_outlines(const labelled_objects& objects, bool with_path,
                                      const dims& origin, const dims& extents) {
  const operation& op = objects.op;
  const std::size_t dimensions = objects.pixel.dimensions();
  int4 first{};
  int4 end{1, 1, 1, 1};
  for (std::size_t k = 0; k < dimensions; ++k) {
    const std::size_t axis = objects.pixel.axes[dimensions - 1 - k];
    first.at(k) = static_cast<cl_int>(origin[axis]);
    end.at(k) = static_cast<cl_int>(origin[axis] + extents[axis]);
  }
  array_ref counts = op.zeros(pixel_type::uint32, outline_format::words * objects.count());
  op.run(op.build({&kernels::outline_cl},
                  measure_tiles::definitions().set("IS_DEEP", dimensions == 3)),
         "count_outlines", measure_tiles::count(squeezed(objects.ranks).extents),
         {reads(objects.ranks), vector_argument(op.squeezed_volume_of(objects.ranks)),
          vector_argument(first), vector_argument(end), cl_int{with_path}, writes(counts)});
  return counts;
}

CLESPAN_DECL object_outlines measure_outlines(const labelled_objects& objects, bool with_path) {
  object_outlines found(objects.count());
  if (objects.count() == 0) return found;
  const dims& extents = objects.ranks.extents;
  const array_ref counts = count_outlines(objects, with_path, dims(extents.size()), extents);
  const outline_format format(objects.pixel);
  for_records_in_parallel(
      objects.op, counts, outline_format::words,
      [&](std::size_t object, const std::uint32_t* record) { format.read(record, found, object); },
      [](std::size_t) {});
  return found;
}

}  // namespace clespan::detail
