#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/io/tiff/series.hpp>

namespace clespan::detail {

inline bool is_imagej_description(std::string_view description) {
  return description.starts_with("ImageJ=") || description.starts_with("SCIFIO=");
}

/// The value on the description's line `key=value`; empty if there is none.
inline std::string_view imagej_value(std::string_view description, std::string_view key) {
  const std::string start = text({"\n", key, "="});
  const std::size_t found = description.find(start);
  if (found == std::string_view::npos) return {};
  description.remove_prefix(found + start.size());
  return description.substr(0, description.find_first_of("\r\n"));
}

/// The step with the fewest decimals that gives a resolution: 0.26, and not 0.260000007.
inline double step_of_resolution(float pixels_per_unit) {
  const double exact = 1.0 / pixels_per_unit;
  for (int decimals = 0; decimals < 16; ++decimals) {
    const double scale = std::pow(10.0, decimals);
    const double step = std::round(exact * scale) / scale;
    if (step > 0 && static_cast<float>(1 / step) == pixels_per_unit) return step;
  }
  return exact;
}

/// ImageJ keeps the steps in x and y as the resolution tags, and the rest in its description.
inline tiff_calibration imagej_calibration(tiff_file& file, const tiff_page& first) {
  turn_to(file, first);
  const auto unit_or = [&](std::string_view key, std::string_view otherwise) {
    const std::string_view unit = imagej_value(first.description, key);
    return unit.empty() ? otherwise : unit;
  };
  const auto step = [&](std::uint32_t tag) {
    const auto resolution = file.tag<float>(tag);
    return resolution == 0 ? std::nullopt : std::optional(step_of_resolution(resolution));
  };
  const auto tagged = file.tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
  const std::string_view unit =
      unit_or("unit", tagged == RESUNIT_CENTIMETER ? "cm" : (tagged == RESUNIT_INCH ? "in" : ""));
  // The spacing is negative where the slices were taken from the top down.
  std::optional<double> depth = described_number(imagej_value(first.description, "spacing"));
  if (depth) depth = std::abs(*depth);
  return calibration_of({{{depth, unit_or("zunit", unit)},
                          {step(TIFFTAG_YRESOLUTION), unit_or("yunit", unit)},
                          {step(TIFFTAG_XRESOLUTION), unit}}});
}

/// A stack or hyperstack saved by ImageJ, which leaves out every count that is 1.
inline tiff_series imagej_series(tiff_file& file, std::vector<const tiff_page*> pages) {
  const std::string& description = pages.front()->description;
  const auto count = [&](std::string_view key, std::uint64_t absent) {
    const std::string_view digits = imagej_value(description, key);
    if (digits.empty()) return absent;
    std::uint64_t value = 0;
    const char* first = digits.data();
    const char* end = first + digits.size();
    if (std::from_chars(first, end, value).ptr != end || value == 0) {
      file.refuse({"its ImageJ description is damaged: ", key, "=", digits});
    }
    return value;
  };
  const std::uint64_t samples = pages.front()->format.samples;
  const std::uint64_t frames = count("frames", 1);
  std::uint64_t channels = count("channels", 1);
  const std::uint64_t images = count("images", pages.size());
  const std::uint64_t slices = count("slices", channels == 1 && frames == 1 ? images : 1);
  // Some programs count the colours of an RGB page as channels, which ImageJ itself does not.
  const bool room_for_more =
      pages.size() == 1 && file.bytes() / samples / channels >= pages.front()->format.area();
  if (channels == samples && pages.size() == capped_product(slices, frames) &&
      (!room_for_more || pages.front()->format.bits != 8)) {
    channels = 1;
  } else if (!imagej_value(description, "images").empty() &&
             images != capped_product(channels, capped_product(slices, frames))) {
    file.refuse({"its ImageJ description is damaged: ", images, " images are not ", channels,
                 " channels x ", slices, " slices x ", frames, " frames"});
  }

  std::string_view order = imagej_value(description, "order");  // fastest first
  if (order.empty()) order = "czt";
  const std::string_view letters = "czt";
  if (!std::is_permutation(order.begin(), order.end(), letters.begin(), letters.end())) {
    file.refuse({"its ImageJ description is damaged: order=", order});
  }
  tiff_series series;
  for (const char letter : {order[2], order[1], order[0]}) {
    if (letter == 'c') series.axes.push_back({'C', channels});
    if (letter == 'z') series.axes.push_back({'Z', slices});
    if (letter == 't') series.axes.push_back({'T', frames});
  }
  series.axes.push_back({'C', samples});
  series.one_directory = pages.size() == 1 && series.planes() > samples;
  series.calibration = imagej_calibration(file, *pages.front());
  series.pages = std::move(pages);
  return series;
}

}  // namespace clespan::detail
