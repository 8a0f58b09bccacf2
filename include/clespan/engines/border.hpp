#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/base/border.hpp>
#include <clespan/kernels/preamble.hpp>
#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// Definitions for a program that has kernels::border_cl among its files.
macros border_macros(border mode);

/// Radii in the order of a shape as whole pixels along x, y and z. Throws argument_error.
std::array<cl_int, 3> checked_radii(const operation& op, std::span<const double> radii);

/// How many pixels a window covers on either side of its own, along one axis.
struct axis_window {
  axis_window(cl_int radius = 0) : before(radius), after(radius) {}
  axis_window(cl_int below, cl_int above) : before(below), after(above) {}

  [[nodiscard]] cl_int size() const { return before + 1 + after; }
  [[nodiscard]] cl_int reach() const { return before > after ? before : after; }
  [[nodiscard]] bool is_centred() const { return before == after; }
  /// As scipy counts it.
  [[nodiscard]] cl_int origin() const { return before - (size() / 2); }

  cl_int before;
  cl_int after;
};

/// The window whose element `size / 2 + origin` lies on the pixel. Throws argument_error unless it
/// has one, or if it is too long.
axis_window checked_window(const operation& op, std::int64_t size, std::int64_t origin);

/// The offset nearest to 0 that reads the same as `offset` from every pixel of an axis. Folding a
/// window like this bounds its cost by the extent.
std::int64_t folded_offset(std::int64_t offset, std::size_t extent, border mode);

/// The greatest folded_offset() of those up to `radius`.
std::int64_t folded_radius(std::int64_t radius, std::size_t extent, border mode);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/border.ipp>
#endif
