#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include <clespan/ops/measure/impl/shape_properties.hpp>

namespace clespan::detail {

CLESPAN_DECL const object_values& shape_properties::pixels() {
  return made_once(pixels_, [&] { return objects_->pixel_counts(); });
}

CLESPAN_DECL const label_statistics<3>& shape_properties::box_of(std::size_t object) {
  using enum property;
  if (moments_ || (!boxes_ && (wants(eccentricity) || wants(orientation) || wants(axis_lengths))))
    return moments()[object];
  const auto ranks = [](const object_part& part) { return part.objects.ranks; };
  return made_once(boxes_,
                   [&] { return objects_->statistics({}, pixel_type::uint32, ranks); })[object];
}

CLESPAN_DECL const std::vector<extended_label_statistics<3>>& shape_properties::moments() {
  return made_once(moments_, [&] { return objects_->shapes({}); });
}

CLESPAN_DECL const object_outlines& shape_properties::outlines() {
  return made_once(outlines_, [&] { return objects_->outlines(wants(property::perimeter)); });
}

CLESPAN_DECL const object_hulls& shape_properties::hulls() {
  return made_once(hulls_, [&] {
    const auto columns =
        objects_->of_whole_objects("a convex hull", {}, 3, [&](const object_part& part) {
          const auto [inside, widest, narrowest] =
              measure_hulls(part.objects, wants(property::feret_diameter_max) ||
                                              wants(property::feret_diameter_min));
          return std::vector{inside, widest, narrowest};
        });
    return object_hulls{columns[0], columns[1], columns[2]};
  });
}

/// The seven invariants, from the normalised central moments of order 2 and 3 by their power of x.
CLESPAN_DECL std::array<double, 7> hu_invariants(const std::array<double, 3>& second,
                                                 const std::array<double, 4>& third) {
  const double p = third[0] + third[2];
  const double q = third[1] + third[3];
  const double r = third[0] - (3 * third[2]);
  const double s = (3 * third[1]) - third[3];
  const double stretch = second[0] - second[2];
  const double u = p * ((p * p) - (3 * q * q));
  const double v = q * ((3 * p * p) - (q * q));
  return {second[0] + second[2], (stretch * stretch) + (4 * second[1] * second[1]),
          (r * r) + (s * s),     (p * p) + (q * q),
          (r * u) + (s * v),     (stretch * ((p * p) - (q * q))) + (4 * second[1] * p * q),
          (s * u) - (r * v)};
}

// A third moment is a first one, weighted by the squared distance from the box's corner.
CLESPAN_DECL void shape_properties::add_hu_moments() {
  const auto& rows = moments();
  const std::array<double, 3> steps = objects_->pixel.steps_from_x();
  std::vector<std::array<double, 4>> thirds(rows.size());
  for (std::size_t along = 0; along < 2 && !rows.empty(); ++along) {
    const std::size_t axis = objects_->pixel.row_axis(along);
    const pixel_type type = objects_->extents[axis + objects_->pixel.rank - 3] < 65536
                                ? pixel_type::uint32
                                : pixel_type::uint64;
    const auto weighted = objects_->statistics({}, type, [&](const object_part& part) {
      const operation& op = part.objects.op;
      std::vector<std::uint64_t> corners{0};
      for (std::size_t i = 0; i < part.objects.count(); ++i)
        corners.push_back(rows[part.row_of(i)].bbox_min.at(axis) - part.origin[axis]);
      return stored(op,
                    formula(type, "(c - b[a]) * (c - b[a])",
                            {part.objects.ranks, table_term(upload(op.line(), corners, op.name())),
                             coordinate_term(2 - axis)}));
    });
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double offset =
          (rows[i].centroid.at(axis) - static_cast<double>(rows[i].bbox_min.at(axis))) *
          steps.at(along);
      for (std::size_t other = 0; other < 2 && weighted[i].sum_intensity > 0; ++other) {
        const std::size_t second = objects_->pixel.row_axis(other);
        const double shift =
            (weighted[i].mass_center.at(second) - rows[i].centroid.at(second)) * steps.at(other);
        thirds[i].at((along == 0 ? 2 : 0) + (other == 0 ? 1 : 0)) =
            (weighted[i].mean_intensity * steps.at(along) * steps.at(along) * shift) -
            (2 * offset * rows[i].covariance.at(axis).at(second));
      }
    }
  }
  const std::size_t x = objects_->pixel.row_axis(0);
  const std::size_t y = objects_->pixel.row_axis(1);
  std::vector<std::array<double, 7>> invariants;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& spread = rows[i].covariance;
    const double size = rows[i].volume();
    for (double& third : thirds[i]) third /= size * std::sqrt(size);
    invariants.push_back(hu_invariants(
        {spread.at(y).at(y) / size, spread.at(x).at(y) / size, spread.at(x).at(x) / size},
        thirds[i]));
  }
  for (std::size_t k = 0; k < 7; ++k)
    columns_.add(text({"moments_hu_", k}), [&](std::size_t i) { return invariants[i].at(k); });
}

CLESPAN_DECL void shape_properties::add_axes(property which) {
  const auto& rows = moments();
  const std::size_t first = 3 - objects_->pixel.rank;
  for (std::size_t k = first; k < 3; ++k) {
    if (which == property::axis_lengths) {
      columns_.add(text({"axis_", k + 1 - first, "_length"}),
                   [&](std::size_t i) { return rows[i].axis_lengths.at(k); });
    } else if (which == property::axis_directions) {
      columns_.add_for_axes(
          text({"axis_", k + 1 - first, "_"}),
          [&](std::size_t i, std::size_t axis) { return rows[i].axis_directions.at(k).at(axis); });
    } else {
      columns_.add_for_axes(
          text({"inertia_tensor_", object_columns::axis_name(k)}),
          [&](std::size_t i, std::size_t axis) { return rows[i].inertia_tensor().at(k).at(axis); });
    }
  }
}

CLESPAN_DECL void shape_properties::add(property which) {
  using enum property;
  using std::size_t;
  constexpr double pi = std::numbers::pi;
  const auto add = [&](const auto& of_object) { columns_.add(name_of(which), of_object); };
  const auto add_all = [&](const object_values& values) {
    columns_.add_all(name_of(which), values);
  };
  const size_t dimensions = objects_->pixel.dimensions();
  switch (which) {
    case num_pixels:
      add_all(pixels());
      break;
    case area:
      add([&](size_t i) { return size_of(i); });
      break;
    case centroid:
      columns_.add_for_axes("centroid_",
                            [&](size_t i, size_t axis) { return box_of(i).centroid.at(axis); });
      break;
    case bbox:
      columns_.add_for_axes("bbox_min_", [&](size_t i, size_t axis) {
        return static_cast<double>(box_of(i).bbox_min.at(axis));
      });
      columns_.add_for_axes("bbox_max_", [&](size_t i, size_t axis) {
        return static_cast<double>(box_of(i).bbox_max.at(axis));
      });
      break;
    case distance_to_centroid:
      columns_.add("sum_distance_to_centroid",
                   [&](size_t i) { return moments()[i].sum_distance_to_centroid; });
      columns_.add("mean_distance_to_centroid",
                   [&](size_t i) { return moments()[i].mean_distance_to_centroid; });
      columns_.add("max_distance_to_centroid",
                   [&](size_t i) { return moments()[i].max_distance_to_centroid; });
      break;
    case equivalent_diameter:
      add([&](size_t i) {
        return dimensions == 3   ? std::cbrt(6 * size_of(i) / pi)
               : dimensions == 2 ? std::sqrt(4 * size_of(i) / pi)
                                 : size_of(i);
      });
      break;
    case extent:
      add([&](size_t i) {
        const auto [depth, height, width] = box_of(i).bbox_extents();
        return pixels()[i] / static_cast<double>(depth * height * width);
      });
      break;
    case eccentricity:
      add([&](size_t i) {
        const double* const lengths = &moments()[i].axis_lengths.at(3 - objects_->pixel.rank);
        return lengths[0] > 0 ? std::sqrt(1 - std::pow(lengths[dimensions - 1] / lengths[0], 2))
                              : 0;
      });
      break;
    case orientation:
      add([&, x = objects_->pixel.row_axis(0), y = objects_->pixel.row_axis(1)](size_t i) {
        const auto& spread = moments()[i].covariance;
        const double excess = spread.at(y).at(y) - spread.at(x).at(x);
        return excess != 0              ? std::atan2(2 * spread.at(x).at(y), excess) / 2
               : spread.at(x).at(y) > 0 ? pi / 4
                                        : -pi / 4;
      });
      break;
    case moments_hu:
      add_hu_moments();
      break;
    case euler_number:
      add_all(outlines().euler_number);
      break;
    case perimeter:
      add_all(outlines().path);
      break;
    case perimeter_crofton:
    case surface_area:
      add_all(outlines().crofton);
      break;
    case circularity:
      add([&](size_t i) { return 4 * pi * size_of(i) / std::pow(outlines().crofton[i], 2); });
      break;
    case sphericity:
      add([&](size_t i) {
        return std::cbrt(36 * pi * std::pow(size_of(i), 2)) / outlines().crofton[i];
      });
      break;
    case area_convex:
      add([&](size_t i) { return hulls().pixels[i] * objects_->pixel.volume(); });
      break;
    case solidity:
      add([&](size_t i) { return pixels()[i] / hulls().pixels[i]; });
      break;
    case feret_diameter_max:
      add_all(hulls().widest);
      break;
    case feret_diameter_min:
      add_all(hulls().narrowest);
      break;
    default:
      add_axes(which);
      break;
  }
}

}  // namespace clespan::detail
