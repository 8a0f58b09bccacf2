#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/io/tiff/impl/resolution.hpp>
#include <clespan/io/tiff/impl/series.hpp>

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

/// A value without the escapes of Java, which are those of JSON.
inline std::string imagej_text(std::string_view description, std::string_view key,
                               std::string_view absent) {
  const std::string_view value = imagej_value(description, key);
  if (value.empty()) return std::string(absent);
  const auto parsed = nlohmann::json::parse(text({"\"", value, "\""}), nullptr, false);
  return parsed.is_string() ? parsed.get<std::string>() : std::string(value);
}

/// ImageJ keeps the steps in x and y as the resolution tags, and the rest in its description.
inline image_calibration imagej_calibration(tiff_file& file, const tiff_page& first,
                                            std::string_view description) {
  const tiff_resolution tags(file, first);
  const std::string unit = imagej_text(description, "unit", tags.unit);
  const std::string y_unit = imagej_text(description, "yunit", unit);
  const std::string z_unit = imagej_text(description, "zunit", unit);
  const bool for_print = tags.is_for_print(tags.unit.empty() ? usual_unit(unit) : tags.unit);
  const auto step = [&](std::string_view key, float pixels, std::string_view own_unit) {
    // write_tiff() adds the digits that the tags lose. They hold unless the tags were changed.
    const auto exact = described_number(imagej_value(description, key));
    if (exact && (pixels == 0 || std::abs((*exact * pixels) - 1) < 1e-3)) {
      return stated_step{exact, own_unit};
    }
    if (for_print) return stated_step{};
    // Inches are what many programs write when they mean no unit.
    const bool is_metric = !tags.unit.empty() && tags.unit != "in";
    const double length = is_metric ? picometres_in(tags.unit) / picometres_in(own_unit) : 1;
    return stated_step{step_of_resolution(pixels, length), own_unit};
  };
  // The spacing is negative where the slices were taken from the top down.
  std::optional<double> depth = described_number(imagej_value(description, "spacing"));
  if (depth) depth = std::abs(*depth);
  return calibration_of(
      {{{depth, z_unit}, step("spacing_y", tags.y, y_unit), step("spacing_x", tags.x, unit)}});
}

/// ImageJ stores signed 16-bit pixels as value + 32768, with a straight line that takes it off
/// again. For a CT scan the line also holds the scanner's intercept.
inline std::int32_t imagej_value_offset(std::string_view description, const tiff_format& format) {
  const auto number = [&](std::string_view key) {
    return described_number(imagej_value(description, key));
  };
  const double offset = number("c0").value_or(0);
  const bool is_signed = format.bits == 16 && format.sample_format == SAMPLEFORMAT_UINT &&
                         number("cf") == 0.0 && number("c1") == 1.0 && offset <= -32768 &&
                         offset >= -65536 && offset == std::floor(offset);
  return is_signed ? static_cast<std::int32_t>(offset) : 0;
}

/// A stack or hyperstack saved by ImageJ, which leaves out every count that is 1.
inline tiff_series imagej_series(tiff_file& file, const tiff_pages& all,
                                 std::string_view description, const tiff_read_options& options) {
  require_series(file, options.series, 1);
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
  tiff_series series = plain_series(group_by_format(main_pages(all)).front());
  const std::size_t pages = series.pages.size();
  const tiff_format& format = series.format();
  const std::uint64_t frames = count("frames", 1);
  std::uint64_t channels = count("channels", 1);
  const std::uint64_t images = count("images", pages);
  const std::uint64_t slices = count("slices", channels == 1 && frames == 1 ? images : 1);
  // Some programs count the colours of an RGB page as channels, which ImageJ itself does not.
  const bool room_for_more =
      pages == 1 && file.bytes() / format.samples / channels >= format.area();
  if (channels == format.samples && pages == capped_product(slices, frames) &&
      (!room_for_more || format.bits != 8)) {
    channels = 1;
  } else if (options.axes.empty() && !imagej_value(description, "images").empty() &&
             images != capped_product(channels, capped_product(slices, frames))) {
    file.refuse({"its ImageJ description is damaged: ", images, " images are not ", channels,
                 " channels x ", slices, " slices x ", frames, " frames"});
  }

  std::string_view order = imagej_value(description, "order");  // fastest first
  const std::string_view letters = "czt";
  if (order.empty() || order == "default") order = letters;
  if (!std::is_permutation(order.begin(), order.end(), letters.begin(), letters.end())) {
    file.refuse({"its ImageJ description is damaged: order=", order});
  }
  series.across.clear();
  for (const char letter : {order[2], order[1], order[0]}) {
    if (letter == 'c') series.across.push_back({'C', channels});
    if (letter == 'z') series.across.push_back({'Z', slices});
    if (letter == 't') series.across.push_back({'T', frames});
  }
  fit_to_pages(file, series, options);
  series.calibration = imagej_calibration(file, series.pages.front(), description);
  series.value_offset = imagej_value_offset(description, format);
  return series;
}

}  // namespace clespan::detail
