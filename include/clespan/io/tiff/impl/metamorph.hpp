#pragma once

#include <pugixml.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/io/tiff/impl/series.hpp>

namespace clespan::detail {

/// The XML that MetaMorph and MetaXpress put on each page.
class metaseries_properties {
 public:
  metaseries_properties(const tiff_file& file, const tiff_page& page) {
    for (const std::string& description : tiff_directory(file, page.offset).descriptions()) {
      if (description.starts_with("<MetaData>")) document_.load_string(description.c_str());
    }
  }

  /// Empty if there is no such property.
  [[nodiscard]] std::string_view value(std::string_view id) const {
    return document_
        .find_node([&](const pugi::xml_node& node) { return node.attribute("id").value() == id; })
        .attribute("value")
        .value();
  }

 private:
  pugi::xml_document document_;
};

/// The step of the focus from page to page, if that is even.
inline std::optional<double> metaseries_z_step(const tiff_file& file, const tiff_pages& pages) {
  std::vector<double> heights;
  for (const tiff_page& page : pages) {
    const auto height = described_number(metaseries_properties(file, page).value("z-position"));
    if (!height || pages.size() == 1) return std::nullopt;
    heights.push_back(*height);
  }
  const double step = (heights.back() - heights.front()) / static_cast<double>(pages.size() - 1);
  for (std::size_t z = 1; z < heights.size(); ++z) {
    const bool is_even = std::abs(heights[z] - heights[z - 1] - step) <= 0.1 * std::abs(step);
    if (!is_even) return std::nullopt;
  }
  return std::abs(step);
}

/// Nothing if the pages are not MetaMorph's.
inline std::optional<image_calibration> metaseries_calibration(const tiff_file& file,
                                                               const tiff_pages& pages) {
  const metaseries_properties first(file, pages.front());
  const std::string_view state = first.value("spatial-calibration-state");
  if (state.empty()) return std::nullopt;
  if (state != "on") return image_calibration();
  const std::string_view unit = first.value("spatial-calibration-units");
  return calibration_of({{{metaseries_z_step(file, pages), micrometre},
                          {described_number(first.value("spatial-calibration-y")), unit},
                          {described_number(first.value("spatial-calibration-x")), unit}}});
}

/// Pairs of an id and a value, or its offset.
inline constexpr std::uint32_t stk_settings_tag = 33628;
/// Six numbers for each plane, of which the first two are the z step as a fraction.
inline constexpr std::uint32_t stk_planes_tag = 33629;

inline double stk_fraction(const tiff_directory& directory, std::uint64_t offset) {
  return static_cast<double>(directory.number_at(offset, 4)) /
         static_cast<double>(directory.number_at(offset + 4, 4));
}

inline image_calibration stk_calibration(const tiff_directory& directory,
                                         std::optional<double> z_step) {
  const tiff_directory::entry* settings = directory.find(stk_settings_tag);
  if (settings == nullptr || settings->value_bytes != 4) return {};
  const auto setting = [&](std::uint64_t id) -> std::uint64_t {
    for (std::uint64_t pair = 0; pair < settings->count; ++pair) {
      const std::uint64_t offset = settings->offset + (8 * pair);
      if (directory.number_at(offset, 4) == id) return directory.number_at(offset + 4, 4);
    }
    return 0;
  };
  const bool is_calibrated = setting(3) != 0;
  const std::uint64_t x = setting(4);
  const std::uint64_t y = setting(5);
  const std::uint64_t name = setting(6);
  if (!is_calibrated || x == 0 || y == 0 || name == 0) return {};
  const std::string stored = directory.bytes_at(name + 4, directory.number_at(name, 4));
  const std::string_view unit = std::string_view(stored).substr(0, stored.find('\0'));
  return calibration_of(
      {{{z_step, unit}, {stk_fraction(directory, y), unit}, {stk_fraction(directory, x), unit}}});
}

/// Adds what the private tags of MetaMorph's STK format say. Its planes have one directory, and are
/// time points if the focus did not move.
inline void apply_stk_tags(tiff_file& file, tiff_series& series, const tiff_read_options& options) {
  const tiff_directory directory(file, series.pages.front().offset);
  const tiff_directory::entry* planes = directory.find(stk_planes_tag);
  if (planes == nullptr) return;
  std::optional<double> z_step;
  if (planes->count > 1 && series.pages.size() == 1) {
    z_step = stk_fraction(directory, planes->offset);
    const bool took_time =
        directory.number_at(planes->offset + 12, 4) != directory.number_at(planes->offset + 36, 4);
    series.across = {{z_step == 0.0 && took_time ? 'T' : 'Z', planes->count}};
    series.one_directory = true;
    fit_to_pages(file, series, options);
  }
  const image_calibration calibration = stk_calibration(directory, z_step);
  if (calibration.known[2]) series.calibration = calibration;
}

}  // namespace clespan::detail
