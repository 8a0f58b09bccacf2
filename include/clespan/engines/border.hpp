#pragma once

#include <array>
#include <span>

#include <clespan/base/border.hpp>
#include <clespan/kernels/preamble.hpp>
#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// Definitions for a program that has kernels::border_cl among its files.
macros border_macros(border mode);

/// Radii in the order of a shape as whole pixels along x, y and z. Throws argument_error.
std::array<cl_int, 3> checked_radii(const operation& op, std::span<const double> radii);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/border.ipp>
#endif
