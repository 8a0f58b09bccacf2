#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

namespace clespan::detail {

inline constexpr std::string_view micrometre = "\xC2\xB5m";  // in UTF-8
inline constexpr std::string_view angstrom = "\xC3\x85";

/// One spelling for each unit. ImageJ escapes what is not ASCII, and old files are in Latin-1.
inline std::string_view usual_unit(std::string_view unit) {
  for (const std::string_view other :
       {"um", "micron", "microns", "micrometer", "micrometers", "micrometre", "\\u00B5m",
        "\\u00b5m", "\xCE\xBCm", "\xB5m"}) {
    if (unit == other) return micrometre;
  }
  using spelling = std::pair<std::string_view, std::string_view>;
  for (const auto& [other, usual] :
       {spelling{"\\u00C5", angstrom}, spelling{"\xE2\x84\xAB", angstrom},
        spelling{"angstrom", angstrom}, spelling{"inch", "in"}, spelling{"inches", "in"},
        spelling{"picometer", "pm"}, spelling{"nanometer", "nm"}, spelling{"millimeter", "mm"},
        spelling{"centimeter", "cm"}, spelling{"meter", "m"}}) {
    if (unit == other) return usual;
  }
  return unit == "pixel" || unit == "pixels" || unit == " " ? "" : unit;
}

/// The length of a unit; NaN if it is not known.
inline double picometres_in(std::string_view unit) {
  using known = std::pair<std::string_view, double>;
  for (const auto& [name, length] :
       {known{"pm", 1}, known{angstrom, 100}, known{"nm", 1e3}, known{micrometre, 1e6},
        known{"mm", 1e9}, known{"cm", 1e10}, known{"in", 2.54e10}, known{"m", 1e12}}) {
    if (usual_unit(unit) == name) return length;
  }
  return std::nan("");
}

/// What a description says of the step along one axis.
struct stated_step {
  std::optional<double> length;
  std::string_view unit;
};

/// A number in a description, whatever the locale: nothing if it is empty, NaN if it is damaged.
inline std::optional<double> described_number(std::string_view digits) {
  if (digits.empty()) return std::nullopt;
  std::istringstream stream{std::string(digits)};
  stream.imbue(std::locale::classic());
  double value = 0;
  std::string rest;
  return stream >> value && !(stream >> rest) ? value : std::nan("");
}

struct image_calibration {
  std::array<double, 3> steps{1, 1, 1};  // (z, y, x)
  std::array<bool, 3> known{};
  std::string unit{};
};

/// The steps along z, y and x in `unit`, or else in that of the last. A step that is not a length,
/// or cannot be converted, stays unknown: the pixels are good even so.
inline image_calibration calibration_of(const std::array<stated_step, 3>& steps,
                                        std::optional<std::string_view> unit = {}) {
  const auto is_length = [](double value) { return std::isfinite(value) && value > 0; };
  image_calibration found;
  for (std::size_t axis = 3; axis-- > 0;) {
    const stated_step& step = steps.at(axis);
    double length = step.length.value_or(0);
    if (!is_length(length)) continue;
    if (!unit) unit = step.unit;
    if (usual_unit(step.unit) != usual_unit(*unit)) {
      length = length * picometres_in(step.unit) / picometres_in(*unit);
    }
    if (!is_length(length)) continue;
    found.steps.at(axis) = length;
    found.known.at(axis) = true;
    found.unit = usual_unit(*unit);
  }
  return found.unit.empty() && found.steps == image_calibration().steps ? image_calibration()
                                                                        : found;
}

}  // namespace clespan::detail
