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

/// The offset nearest to 0 that reads the same as `offset` from every pixel of an axis. Folding a
/// window like this bounds its cost by the extent.
std::int64_t folded_offset(std::int64_t offset, std::size_t extent, border mode);

/// The greatest folded_offset() of those up to `radius`.
std::int64_t folded_radius(std::int64_t radius, std::size_t extent, border mode);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/border.ipp>
#endif
