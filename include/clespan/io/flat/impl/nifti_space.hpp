#pragma once

// NIfTI's two transforms. The axes of their frames have the lengths of the steps.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <clespan/io/flat/impl/nifti_header.hpp>
#include <clespan/io/flat/impl/writer.hpp>

namespace clespan::detail {

inline int nifti_qform_code(const nifti_header& header) {
  return header.get<std::int16_t, std::int32_t>(nifti_header::form_codes);
}

inline int nifti_sform_code(const nifti_header& header) {
  return header.get<std::int16_t, std::int32_t>(nifti_header::form_codes, 1);
}

inline std::optional<frame> nifti_sform(const nifti_header& header) {
  frame found;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      found.axes.at(axis).at(row) = header.real(nifti_header::affine, (4 * row) + axis);
    }
    found.origin.at(row) = header.real(nifti_header::affine, (4 * row) + 3);
  }
  if (nifti_sform_code(header) <= 0 || !placement_of(found)) return std::nullopt;
  return found;
}

inline std::optional<frame> nifti_qform(const nifti_header& header) {
  using field = nifti_header;
  if (nifti_qform_code(header) <= 0) return std::nullopt;
  frame found;
  vector3 turn{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    turn.at(axis) = header.real(field::quaternion, axis);
    found.origin.at(axis) = header.real(field::quaternion, 3 + axis);
  }
  // Rounding to float must not make half a turn a little less.
  const double rest = 1 - dot(turn, turn);
  found.axes =
      axes_of_quaternion(rest < (header.is_second ? 1e-15 : 2e-7) ? 0 : std::sqrt(rest), turn);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double step = std::abs(header.real(field::pixdim, axis + 1));
    const double sign = axis == 2 && header.real(field::pixdim) < 0 ? -1 : 1;
    found.axes.at(axis) = scaled(found.axes.at(axis), sign * (step > 0 ? step : 1));
  }
  return found;
}

/// The placement is that of the sform, if there is one.
inline nifti_spaces nifti_spaces_of(const nifti_header& header) {
  const std::optional<frame> from = nifti_sform(header);
  const std::optional<frame> to = nifti_qform(header);
  nifti_spaces found;
  if (to) found.sform_code = found.qform_code = nifti_qform_code(header);
  if (from) found.sform_code = nifti_sform_code(header);
  if (!from || !to || !placement_of(*to)) return found;
  const auto& [x, y, z] = from->axes;
  const double volume = dot(cross(x, y), z);
  double gap = length_of(difference(from->origin, to->origin));
  for (std::size_t axis = 0; axis < 3; ++axis)
    gap += 10 * length_of(difference(from->axes.at(axis), to->axes.at(axis)));
  if (gap < 0.01 * length_of(x) || volume == 0) return found;  // alike but for rounding

  const std::array<vector3, 3> inverse{cross(y, z), cross(z, x), cross(x, y)};
  for (std::size_t row = 0; row < 3; ++row) {
    vector3 own{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      own = difference(own, scaled(inverse.at(axis), -to->axes.at(axis).at(row) / volume));
    found.to_qform.at(row) = {own[0], own[1], own[2], to->origin.at(row) - dot(own, from->origin)};
  }
  return found;
}

/// Leaves the header without one if the axes are sheared.
inline void put_nifti_qform(nifti_header& header, frame space, int code) {
  using field = nifti_header;
  vector3 steps{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    steps.at(axis) = length_of(space.axes.at(axis));
    space.axes.at(axis) = scaled(space.axes.at(axis), 1 / steps.at(axis));
  }
  auto& [x, y, z] = space.axes;
  if (!(std::abs(dot(x, y)) + std::abs(dot(y, z)) + std::abs(dot(z, x)) <= 1e-4)) return;
  const double sign = dot(cross(x, y), z) < 0 ? -1 : 1;
  z = scaled(z, sign);
  const vector3 turn = quaternion_of(space.axes);
  header.put<std::int16_t, std::int32_t>(field::form_codes, code);
  header.put<float, double>(field::pixdim, sign);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    header.put<float, double>(field::quaternion, turn.at(axis), axis);
    header.put<float, double>(field::quaternion, space.origin.at(axis), 3 + axis);
    if (std::abs(header.real(field::pixdim, axis + 1) - steps.at(axis)) > 1e-5 * steps.at(axis))
      header.put<float, double>(field::pixdim, steps.at(axis), axis + 1);
  }
}

inline void put_nifti_space(nifti_header& header, const written_geometry& geometry,
                            const nifti_spaces& spaces) {
  using field = nifti_header;
  frame space = geometry.space.mirrored(right_anterior_superior);
  for (std::size_t axis = 0; axis < 3; ++axis)
    space.axes.at(axis) = scaled(space.axes.at(axis), geometry.steps.at(axis));
  frame other;
  for (std::size_t row = 0; row < 3; ++row) {
    const auto [x, y, z, shift] = spaces.to_qform.at(row);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      header.put<float, double>(field::affine, space.axes.at(axis).at(row), (4 * row) + axis);
      other.axes.at(axis).at(row) = dot({x, y, z}, space.axes.at(axis));
    }
    header.put<float, double>(field::affine, space.origin.at(row), (4 * row) + 3);
    other.origin.at(row) = dot({x, y, z}, space.origin) + shift;
  }
  header.put<std::int16_t, std::int32_t>(field::form_codes, spaces.sform_code, 1);
  put_nifti_qform(header, other, spaces.qform_code);
}

}  // namespace clespan::detail
