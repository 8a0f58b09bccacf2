#pragma once

// The axes of an array, as its file states them.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/array/array_ref.hpp>
#include <clespan/base/impl/byte_file.hpp>
#include <clespan/io/impl/axis_names.hpp>
#include <clespan/io/impl/calibration.hpp>

namespace clespan::detail {

struct stored_axis {
  char name;  // T, Z, C, Y, X or S, or '?' if the file does not say
  std::size_t extent;
  std::optional<double> step{};
  std::string unit{};
};

/// Slowest first.
using stored_axes = std::vector<stored_axis>;

inline dims extents_of(const stored_axes& axes) {
  dims extents;
  for (const stored_axis& axis : axes) extents.push_back(axis.extent);
  return extents;
}

/// Where a format needs a number for every step, a remark names the axes that only got a stand-in,
/// and then that number.
inline constexpr std::string_view unknown_steps_note = "steps not known: ";
inline constexpr std::string_view stand_in_note = ", given as ";

/// Other programs keep the remark when they set a step, so it only counts for the stand-in.
inline void forget_noted_steps(stored_axes& axes, std::string_view remark) {
  const std::size_t end = remark.find(stand_in_note);
  if (!remark.starts_with(unknown_steps_note) || end == std::string_view::npos) return;
  const std::string names = upper_case(remark.substr(0, end).substr(unknown_steps_note.size()));
  const double stand_in = described_number(remark.substr(end + stand_in_note.size())).value_or(0);
  for (stored_axis& axis : axes) {
    const bool is_unchanged = std::abs(axis.step.value_or(0) - stand_in) <= 1e-5 * stand_in;
    if (names.find(axis.name) != std::string::npos && is_unchanged) axis.step.reset();
  }
}

/// The bytes of an array whose extents come from a file. Refuses what no array can be.
inline std::size_t checked_bytes(const std::filesystem::path& path, const dims& extents,
                                 std::size_t pixel_bytes) {
  std::uint64_t pixels = 1;
  for (const std::size_t extent : extents) pixels = capped_product(pixels, extent);
  if (pixels == 0) refuse_to_read(path, {"its shape ", extents, " has no pixels"});
  if (pixels > PTRDIFF_MAX / 16) {
    refuse_to_read(path, {"it is damaged: its shape ", extents, " is too large for any array"});
  }
  return pixels * pixel_bytes;
}

}  // namespace clespan::detail
