#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/io/impl/axis_names.hpp>
#include <clespan/io/tiff/impl/resolution.hpp>
#include <clespan/io/tiff/impl/series.hpp>

namespace clespan::detail {

/// What the Python package tifffile notes on the first page of each array that it saves.
struct tifffile_note {
  tiff_axes axes;
  bool has_names = false;
  bool one_directory = false;
  image_calibration calibration{};  // that write_tiff() adds
  // ImageJ's keys, which people also pass without asking for ImageJ's format.
  std::optional<double> z_step{};
  std::string unit{};
};

inline void read_noted_steps(const nlohmann::json& json, tifffile_note& note) {
  const auto number = [](const nlohmann::json& value) {
    return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
  };
  if (json.contains("unit") && json.at("unit").is_string()) json.at("unit").get_to(note.unit);
  if (json.contains("spacing")) note.z_step = number(json.at("spacing"));
  const auto steps = json.find("spacing_zyx");
  if (steps == json.end() || !steps->is_array() || steps->size() != 3) return;
  const bool has_z = std::any_of(note.axes.begin(), note.axes.end(),
                                 [](const tiff_axis& axis) { return axis.name == 'Z'; });
  note.calibration = calibration_of({{{has_z ? number(steps->at(0)) : std::nullopt, note.unit},
                                      {number(steps->at(1)), note.unit},
                                      {number(steps->at(2)), note.unit}}});
}

inline std::optional<tifffile_note> parse_tifffile_note(const tiff_file& file,
                                                        std::string description) {
  if (description.starts_with("shape=(") && description.ends_with(')')) {  // until 2015
    description = text({R"({"shape": [)", description.substr(7, description.size() - 8), "]}"});
  }
  if (!description.starts_with('{') || description.find("\"shape\":") == std::string::npos) {
    return std::nullopt;
  }
  // Python writes these numbers, which JSON lacks, into the user's own metadata.
  for (const std::string_view word : {"NaN", "Infinity"}) {
    for (auto at = description.find(word); at != std::string::npos;
         at = description.find(word, at)) {
      description.replace(at, word.size(), std::string("0.").append(word.size() - 2, '0'));
    }
  }
  try {
    const auto json = nlohmann::json::parse(description);
    // Other programs write JSON too, in which "shape" can mean anything.
    if (!json.contains("shape") || !json.at("shape").is_array()) return std::nullopt;
    const auto extents = json.at("shape").get<dims>();
    std::string names = upper_case(json.value("axes", std::string(extents.size(), 'Q')));
    tifffile_note note{{}, json.contains("axes"), json.value("truncated", false)};
    // A stack that is saved frame by frame may have the names of one frame, and the reverse. Other
    // names that do not fit are refused later, unless the caller gives new ones.
    if (names.size() != extents.size()) {
      const bool ends_in_a_frame = names.ends_with("YX") || names.ends_with("YXS");
      names = ends_in_a_frame ? std::string(extents.size(), 'Q') + names
                              : std::string(extents.size(), '?');
      names.erase(0, names.size() - extents.size());
    }
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      note.axes.push_back({names[axis], extents[axis]});
    }
    read_noted_steps(json, note);
    return note;
  } catch (const nlohmann::json::exception& problem) {
    if (description.find("\"axes\":") == std::string::npos) return std::nullopt;
    file.refuse({"its description is damaged: ", problem.what()});
  }
}

/// The note follows the user's own description, which may be another file's note.
inline std::optional<tifffile_note> tifffile_note_on(const tiff_file& file, const tiff_page& page) {
  std::vector<std::string> descriptions = tiff_directory(file, page.offset).descriptions();
  std::reverse(descriptions.begin(), descriptions.end());
  for (const std::string& description : descriptions) {
    if (auto note = parse_tifffile_note(file, description)) return note;
  }
  return std::nullopt;
}

/// The array that starts on `page`, so far without its other pages. tifffile makes pages of an
/// array's last axes, whatever their names.
inline tiff_series noted_series(const tiff_page& page, const tifffile_note& note) {
  tiff_series series{{page}, note.axes, {}, note.one_directory};
  tiff_axes& across = series.across;
  const auto move_last = [&] {
    series.within.insert(series.within.begin(), across.back());
    across.pop_back();
  };
  const tiff_axes own = axes_of(page);
  for (const tiff_axis& axis : tiff_axes(own.rbegin(), own.rend())) {
    if (axis.extent == 1) continue;
    while (!across.empty() && across.back().extent == 1) move_last();
    if (across.empty() || across.back().extent != axis.extent) {
      // The pages were cropped or converted since, and only the axes before them still hold.
      across = note.axes;
      across.resize(across.size() - (std::min)(across.size(), own.size()));
      series.within = own;
      return series;
    }
    if (across.back().name == 'Q') across.back().name = axis.name;
    move_last();
  }
  series.calibration = note.calibration;
  return series;
}

inline image_calibration noted_calibration(tiff_file& file, const tiff_series& series) {
  if (series.calibration.known != image_calibration().known) return series.calibration;
  const tiff_page& page = series.pages.front();
  image_calibration tagged = tagged_calibration(file, page);
  const std::optional<tifffile_note> note = tifffile_note_on(file, page);
  if (!note || std::isnan(picometres_in(note->unit))) return tagged;
  const tiff_resolution tags(file, page);
  const auto step = [&](std::size_t axis, float pixels) {
    if (tagged.known.at(axis)) return stated_step{tagged.steps.at(axis), tagged.unit};
    // tifffile writes 1 where it was given no resolution, and inches where it was given no unit.
    const bool is_given = (tags.x != 1 || tags.y != 1) && !tags.is_for_print(tags.unit);
    return stated_step{is_given ? step_of_resolution(pixels) : std::nullopt, note->unit};
  };
  return calibration_of({{{note->z_step, note->unit}, step(1, tags.y), step(2, tags.x)}},
                        note->unit);
}

/// Whether an array is one picture, as each is when a stack is saved slice by slice.
inline bool is_one_picture(const tiff_series& series) {
  return product_of(series.across) == 1 &&
         std::all_of(series.within.begin(), series.within.end(), [](const tiff_axis& axis) {
           return axis.extent == 1 || std::string_view("YXSC").find(axis.name) != std::string::npos;
         });
}

/// One array of a file saved by tifffile. Pictures of one format in a row are one stack.
inline tiff_series tifffile_series(tiff_file& file, const tiff_pages& all,
                                   const tiff_read_options& options) {
  const tiff_pages pages = main_pages(all);
  std::vector<tiff_series> arrays;
  bool takes_slices = false;
  for (std::size_t next = 0; next < pages.size();) {
    const tiff_page& page = pages[next++];
    const std::optional<tifffile_note> note = tifffile_note_on(file, page);
    tiff_series series = note ? noted_series(page, *note) : plain_series({page});
    if (takes_slices && is_one_picture(series) && page.format == arrays.back().format()) {
      arrays.back().pages.push_back(page);
      arrays.back().across = {{'Z', arrays.back().pages.size()}};
      continue;
    }
    const std::uint64_t needed = series.one_directory ? 1 : product_of(series.across);
    while (next < pages.size() && series.pages.size() < needed) {
      series.pages.push_back(pages[next++]);
    }
    takes_slices = is_one_picture(series);
    arrays.push_back(std::move(series));
  }
  require_series(file, options.series, arrays.size());
  tiff_series series = std::move(arrays[options.series]);
  series.series_in_file = arrays.size();
  fit_to_pages(file, series, options);
  series.calibration = noted_calibration(file, series);
  return series;
}

}  // namespace clespan::detail
