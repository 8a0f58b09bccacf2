#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <clespan/engines/stencil.hpp>

namespace clespan::detail {

/// A box or an ellipsoid around a pixel.
struct footprint {
  std::array<cl_int, 3> radii;  // along x, y and z
  bool is_box;

  [[nodiscard]] std::uint64_t side(std::size_t axis) const {
    return (2 * static_cast<std::uint64_t>(radii[axis])) + 1;
  }
};

/// `radii` are for the axes of the call's `src`. Throws argument_error for a bad one.
footprint footprint_of(const filter_call& call, std::span<const double> radii, connectivity shape);

/// The footprint of the radii that a user gave. Declares the reach of that many `steps` with it.
footprint declared_footprint(const filter_call& call, std::span<const double> radii,
                             connectivity shape, border mode, int steps = 1);

/// One item visits a footprint's rows or pixels in turn, and must be done within a short launch.
void require_few(const operation& op, std::uint64_t count, const char* things);

/// The rows of a footprint as (half width, dy, dz).
std::vector<int4> rows_of(const operation& op, const footprint& area);

/// As above, cut to the offsets that can matter to a minimum or maximum of `src`, with any border,
/// or to what leaves the outside out.
std::vector<int4> rows_within(const operation& op, const footprint& area, const array_ref& src);

std::uint64_t pixels_in(const std::vector<int4>& rows);

array_ref upload_offsets(const operation& op, const std::vector<int4>& offsets);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/footprint.ipp>
#endif
