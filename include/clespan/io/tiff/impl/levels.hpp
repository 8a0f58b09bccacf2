#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <clespan/io/tiff/impl/series.hpp>

namespace clespan::detail {

/// The whole number that gives the one size from the other, rounded either way; 0 if none does.
inline std::uint32_t shrinking_factor(const tiff_format& large, const tiff_format& shrunk) {
  const double ratio = large.width > large.height
                           ? static_cast<double>(large.width) / shrunk.width
                           : static_cast<double>(large.height) / shrunk.height;
  // Rounding leaves the factor of a small level open, and most are powers of 2.
  for (const double factor : {std::exp2(std::round(std::log2(ratio))), std::round(ratio)}) {
    if (factor > 1 && factor <= UINT32_MAX && std::abs((large.width / factor) - shrunk.width) < 1 &&
        std::abs((large.height / factor) - shrunk.height) < 1) {
      return static_cast<std::uint32_t>(factor);
    }
  }
  return 0;
}

inline const tiff_pages& smallest_level(const tiff_series& series) {
  return series.reduced.empty() ? series.pages : series.reduced.back();
}

inline bool can_be_next_level(const tiff_series& series, const tiff_pages& pages) {
  const tiff_format& last = smallest_level(series).front().format;
  const tiff_format& next = pages.front().format;
  return pages.size() == series.pages.size() && !series.one_directory &&
         next.has_pixels_like(last) && next.area() < last.area();
}

/// Adds the levels whose pages are marked as reduced, and come before the next image.
inline void add_marked_levels(tiff_series& series, const tiff_pages& all) {
  if (series.pages.front().file != 0) return;
  tiff_pages marked;
  for (std::size_t index = series.pages.front().index + 1; index < all.size(); ++index) {
    if (all[index].is_auxiliary) {
      marked.push_back(all[index]);
    } else if (index > series.pages.back().index) {
      break;
    }
  }
  for (tiff_pages& group : group_by_format(marked)) {
    if (can_be_next_level(series, group)) series.reduced.push_back(std::move(group));
  }
}

/// The levels that hang below each page, as SubIFDs.
inline std::size_t levels_below(tiff_files& files, const tiff_series& series) {
  const tiff_page& page = series.pages.front();
  const tiff_directory directory(files.at(page.file), page.offset);
  const tiff_directory::entry* offsets = directory.find(TIFFTAG_SUBIFD);
  return offsets == nullptr || series.one_directory ? 0 : offsets->count;
}

inline tiff_page page_below(tiff_files& files, tiff_page page, std::size_t level) {
  tiff_file& file = files.at(page.file);
  page.offset = tiff_directory(file, page.offset).number(TIFFTAG_SUBIFD, level - 1);
  if (page.offset == 0)
    file.refuse({"it is incomplete: page ", page.index, " has no level ", level});
  turn_to(file, page);
  return current_page(file, page.file, page.index);
}

/// Gives the series the pages and the spacing of one level. Returns how many levels there are.
inline std::size_t select_level(tiff_files& files, tiff_series& series, std::size_t level) {
  const std::size_t below = levels_below(files, series);
  const std::size_t levels = 1 + (below > 0 ? below : series.reduced.size());
  if (level >= levels) {
    files.first().refuse<argument_error>(
        {"there is no level ", level, "; the last is ", levels - 1});
  }
  if (level == 0) return levels;
  const tiff_format full = series.format();
  if (below > 0) {
    for (tiff_page& page : series.pages) page = page_below(files, page, level);
  } else {
    series.pages = series.reduced[level - 1];
  }
  const tiff_format& shrunk = series.format();
  if (shrunk.samples != full.samples) {
    files.first().refuse({"its level ", level, " is another picture, of ", shrunk.words()});
  }
  const double factor = shrinking_factor(full, shrunk);
  const auto widen = [&](std::size_t axis, double large, double reduced) {
    if (!series.calibration.known.at(axis)) return;
    series.calibration.steps.at(axis) *= factor > 0 ? factor : large / reduced;
  };
  widen(1, full.height, shrunk.height);
  widen(2, full.width, shrunk.width);
  return levels;
}

}  // namespace clespan::detail
