#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/io/tiff/series.hpp>

namespace clespan::detail {

/// What the Python package tifffile notes on the first page of each array that it saves.
struct tifffile_note {
  dims shape;
  std::string axes;  // one letter for each extent; 'Q' is an axis with no name
  bool one_directory = false;
  tiff_calibration calibration{};
};

/// What write_tiff() adds to the note.
inline tiff_calibration noted_calibration(const nlohmann::json& note) {
  const auto steps = note.find("spacing_zyx");
  if (steps == note.end() || !steps->is_array() || steps->size() != 3) return {};
  const auto unit = note.find("unit");
  const std::string name = unit != note.end() && unit->is_string() ? unit->get<std::string>() : "";
  const auto step = [&](std::size_t axis) {
    return tiff_step{steps->at(axis).is_number() ? steps->at(axis).get<double>() : 0, name};
  };
  return calibration_of({step(0), step(1), step(2)});
}

inline std::optional<tifffile_note> read_tifffile_note(const tiff_file& file,
                                                       const tiff_page& page) {
  if (!page.description.starts_with('{') ||
      page.description.find("\"shape\":") == std::string::npos) {
    return std::nullopt;
  }
  // Python writes these numbers, which JSON lacks, into the user's own metadata.
  std::string description = page.description;
  for (const std::string_view word : {"NaN", "Infinity"}) {
    for (auto at = description.find(word); at != std::string::npos;
         at = description.find(word, at)) {
      description.replace(at, word.size(), word.size(), '1');
    }
  }
  try {
    const auto json = nlohmann::json::parse(description);
    // Other programs write JSON too, in which "shape" can mean anything.
    if (!json.contains("shape") || !json.at("shape").is_array()) return std::nullopt;
    tifffile_note note{json.at("shape").get<dims>(), {}, json.value("truncated", false)};
    note.axes = json.value("axes", std::string(note.shape.size(), 'Q'));
    note.calibration = noted_calibration(json);
    if (note.axes.size() == note.shape.size()) return note;
    file.refuse({"its description gives the axes '", note.axes, "' to the shape ", note.shape});
  } catch (const nlohmann::json::exception& problem) {
    if (page.description.find("\"axes\":") == std::string::npos) return std::nullopt;
    file.refuse({"its description is damaged: ", problem.what()});
  }
}

/// The axes of a noted array other than y and x.
inline std::vector<tiff_axis> tifffile_axes(const tiff_file& file, const tifffile_note& note,
                                            const tiff_format& format, bool planar) {
  std::vector<tiff_axis> axes;
  for (std::size_t axis = 0; axis < note.shape.size(); ++axis) {
    const char letter = note.axes[axis];
    const char name =
        letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    if (note.shape[axis] != 1) axes.push_back({name, note.shape[axis]});
  }
  const auto refuse = [&](std::string_view cause) {
    file.refuse({"its shape ", note.shape, " with axes '", note.axes, "' ", cause});
  };
  const auto take_last = [&](std::uint64_t extent, std::string_view names) {
    if (extent == 1) return 'Q';
    if (axes.empty() || axes.back().extent != extent ||
        names.find(axes.back().name) == std::string_view::npos) {
      refuse(text({"does not end in the y and x of its pages, which have ", format.words()}));
    }
    const char name = axes.back().name;
    axes.pop_back();
    return name;
  };
  char sample_name = planar ? 'Q' : take_last(format.samples, "QSCZT");
  take_last(format.width, "QX");
  take_last(format.height, "QY");
  if (planar) sample_name = take_last(format.samples, "QSCZT");
  if (format.samples > 1) axes.push_back({sample_name == 'Q' ? 'C' : sample_name, format.samples});

  for (tiff_axis& axis : axes) {
    if (axis.name == 'S') axis.name = 'C';
    if (axis.name == 'Q' || axis.name == 'I') axis.name = 'Z';
    if (axis.name != 'Z' && axis.name != 'C' && axis.name != 'T') {
      refuse("has an axis that is not slices, channels or time, which is not supported");
    }
  }
  if (std::count_if(axes.begin(), axes.end(), [](tiff_axis axis) { return axis.name == 'Z'; }) >
      1) {
    refuse("does not say which axis is z; save it with axes such as 'ZCYX'");
  }
  return axes;
}

/// One array of a file saved by tifffile. Nothing if there are no notes, or if they describe single
/// pages of one format: that is a stack, saved slice by slice.
inline std::optional<tiff_series> tifffile_series(tiff_file& file,
                                                  const std::vector<tiff_page>& pages,
                                                  std::size_t wanted) {
  const std::vector<const tiff_page*> full_size = full_size_pages(pages);
  std::vector<tiff_series> all;
  for (const tiff_page* page : full_size) {
    if (const auto note = read_tifffile_note(file, *page)) {
      turn_to(file, *page);
      const bool planar = file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
      all.push_back({tifffile_axes(file, *note, page->format, planar), {}, note->one_directory});
      all.back().calibration = note->calibration;
    }
    if (all.empty()) return std::nullopt;
    all.back().pages.push_back(page);
  }
  if (full_size.size() > 1 && std::all_of(all.begin(), all.end(), [&](const tiff_series& series) {
        return series.planes() == series.format().samples &&
               series.extent('C') == series.planes() && series.format() == all.front().format();
      })) {
    return std::nullopt;
  }
  require_series(file, wanted, all.size());
  all[wanted].series_in_file = all.size();
  return all[wanted];
}

}  // namespace clespan::detail
