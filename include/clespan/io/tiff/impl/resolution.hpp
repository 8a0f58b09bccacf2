#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include <clespan/io/impl/calibration.hpp>
#include <clespan/io/tiff/impl/pages.hpp>

namespace clespan::detail {

/// The resolution tags of a page, in pixels for each unit. They are 0 where they are missing.
struct tiff_resolution {
  float y = 0;
  float x = 0;
  std::string_view unit;  // empty if none is named

  tiff_resolution(tiff_file& file, const tiff_page& page) {
    turn_to(file, page);
    const tiff_directory directory(file, page.offset);
    const auto fraction = [&](std::uint32_t tag) {
      return directory.number(tag) == 0 ? 0 : file.tag<float>(tag);
    };
    y = fraction(TIFFTAG_YRESOLUTION);
    x = fraction(TIFFTAG_XRESOLUTION);
    // The last two are tifffile's, and libtiff drops them.
    constexpr std::array<std::string_view, 6> units{"", "", "in", "cm", "mm", micrometre};
    const std::uint64_t code = directory.number(TIFFTAG_RESOLUTIONUNIT);
    if (code < units.size()) unit = units.at(code);
  }

  /// Whether, counted in `per`, they only say how large to print or show the picture.
  [[nodiscard]] bool is_for_print(std::string_view per) const {
    if (per != "in" && per != "cm") return false;
    constexpr std::array usual{72,  75,  96,  100, 120, 144, 150, 180,  192,  200,  220, 240,
                               300, 350, 360, 400, 600, 720, 900, 1200, 2400, 4800, 9600};
    const double inches = per == "in" ? 1 : 1 / 2.54;
    return x == y && (x == 1 || std::any_of(usual.begin(), usual.end(), [&](int dots) {
                        return std::abs(x - (dots * inches)) < 1;
                      }));
  }
};

/// The step with the fewest decimals that puts so many pixels in a length: 0.26, not 0.260000007.
inline std::optional<double> step_of_resolution(float pixels, double length = 1) {
  if (!std::isfinite(pixels) || pixels <= 0) return std::nullopt;
  const double exact = length / pixels;
  for (int decimals = 0; decimals < 16; ++decimals) {
    const double scale = std::pow(10.0, decimals);
    const double step = std::round(exact * scale) / scale;
    if (step > 0 && static_cast<float>(length / step) == pixels) return step;
  }
  return exact;
}

/// What the tags alone say, in micrometres. Programs that know no size write some hundred dots for
/// each inch, so only finer ones count in that unit.
inline image_calibration tagged_calibration(tiff_file& file, const tiff_page& page) {
  const tiff_resolution tags(file, page);
  if (tags.unit.empty() || tags.is_for_print(tags.unit) || (tags.unit == "in" && tags.x < 2400)) {
    return {};
  }
  const double length = picometres_in(tags.unit) / picometres_in(micrometre);
  return calibration_of({{{},
                          {step_of_resolution(tags.y, length), micrometre},
                          {step_of_resolution(tags.x, length), micrometre}}});
}

}  // namespace clespan::detail
