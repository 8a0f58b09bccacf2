#pragma once

// Footprints of any shape, as runs of offsets along x.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <clespan/base/structuring_element.hpp>
#include <clespan/engines/footprint.hpp>

namespace clespan::detail {

/// The least and the greatest offset along x, y and z.
struct run_bounds {
  explicit run_bounds(const run_list& runs);

  /// The furthest to either side.
  [[nodiscard]] std::array<cl_int, 3> radii() const;

  std::array<cl_int, 3> low{INT32_MAX, INT32_MAX, INT32_MAX};
  std::array<cl_int, 3> high{-INT32_MAX, -INT32_MAX, -INT32_MAX};
};

/// Of rows as rows_of() has them.
run_list runs_of(const std::vector<int4>& rows);

/// Declares the reach of that many `steps` with a user's element.
void declare_reach(const filter_call& call, const element_data& element, border mode,
                   double steps = 1);

/// The runs of a user's element in the axes of the call's `src`. Along an axis on which the image
/// has extent 1, all planes of the element lie on the image's one, so that offsets may repeat.
run_list placed_runs(const filter_call& call, const element_data& element);

/// Throws argument_error if the element has heights.
void require_flat(const operation& op, const element_data& element);

/// The offsets, of which each counts once here.
std::uint64_t offsets_in(const run_list& runs);

run_list mirrored_runs(run_list runs);

/// Whether runs fold into an image with their counts, or only with their greatest heights.
enum class folding : std::uint8_t { counted, merged };

/// The same pixels, from offsets that do not reach past the image.
run_list folded_runs(const run_list& runs, const triple& extents, border mode, folding kind);

/// Whether the runs are flat, and are the rows of a full box.
bool fills_bounds(const run_list& runs);

/// The centred box or ellipsoid that has just these runs, if any.
std::optional<footprint> as_footprint(const operation& op, const run_list& runs);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/runs.ipp>
#endif
