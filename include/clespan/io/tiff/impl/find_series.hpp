#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <clespan/io/tiff/impl/imagej.hpp>
#include <clespan/io/tiff/impl/levels.hpp>
#include <clespan/io/tiff/impl/metamorph.hpp>
#include <clespan/io/tiff/impl/ome.hpp>
#include <clespan/io/tiff/impl/tifffile.hpp>

namespace clespan::detail {

/// In a file that does not describe its axes, the pages of each format are an image, or else the
/// next level of the one before.
inline tiff_series undescribed_series(tiff_file& file, const tiff_pages& all,
                                      const tiff_read_options& options) {
  std::vector<tiff_series> images;
  for (tiff_pages& group : group_by_format(main_pages(all))) {
    const std::uint32_t factor =
        !images.empty() && can_be_next_level(images.back(), group)
            ? shrinking_factor(smallest_level(images.back()).front().format, group.front().format)
            : 0;
    if (factor >= 2 && factor <= 4) {
      images.back().reduced.push_back(std::move(group));
    } else {
      images.push_back(plain_series(std::move(group)));
    }
  }
  require_series(file, options.series, images.size());
  tiff_series series = std::move(images[options.series]);
  series.series_in_file = images.size();
  const std::optional<image_calibration> metaseries = metaseries_calibration(file, series.pages);
  series.calibration = metaseries ? *metaseries : tagged_calibration(file, series.pages.front());
  apply_stk_tags(file, series, options);
  return series;
}

/// Nothing unless OME or ImageJ describe the file.
inline std::optional<tiff_series> microscopy_series(tiff_files& files, const tiff_pages& all,
                                                    const tiff_read_options& options) {
  const auto descriptions = [&](const tiff_page& page) {
    return tiff_directory(files.first(), page.offset).descriptions();
  };
  for (const std::string& description : descriptions(all.front())) {
    if (is_ome_description(description)) return ome_series(files, all, description, options);
  }
  for (const std::string& description : descriptions(main_pages(all).front())) {
    if (is_imagej_description(description)) {
      return imagej_series(files.first(), all, description, options);
    }
  }
  return std::nullopt;
}

inline tiff_series described_series(tiff_files& files, const tiff_pages& all,
                                    const tiff_read_options& options) {
  tiff_file& file = files.first();
  const std::optional<tifffile_note> note = tifffile_note_on(file, main_pages(all).front());
  if (!note) {
    std::optional<tiff_series> series = microscopy_series(files, all, options);
    return series ? *std::move(series) : undescribed_series(file, all, options);
  }
  // The note is sure to be about these pages. A description that the user passed on may not be,
  // and counts only where it fits them.
  tiff_series noted = tifffile_series(file, all, options);
  std::optional<tiff_series> other;
  try {
    if (noted.series_in_file == 1) other = microscopy_series(files, all, options);
  } catch (const io_error&) {
    return noted;
  }
  if (other && !note->has_names && product_of(other->across) >= product_of(noted.across) &&
      other->one_directory == noted.one_directory) {
    return *std::move(other);
  }
  if (other) {
    if (other->calibration.known != image_calibration().known)
      noted.calibration = other->calibration;
    noted.value_offset = other->value_offset;
  } else if (const auto metaseries = metaseries_calibration(file, noted.pages)) {
    noted.calibration = *metaseries;
  }
  return noted;
}

/// Works out which pages make up an image.
inline tiff_series find_series(tiff_files& files, const tiff_read_options& options) {
  const tiff_pages all = list_pages(files, 0);
  tiff_series series = described_series(files, all, options);
  add_marked_levels(series, all);
  return series;
}

inline void require_one_format(const tiff_file& file, const tiff_pages& pages) {
  for (const tiff_page& page : pages) {
    if (page.format != pages.front().format) {
      file.refuse({"its pages do not form a stack: page ", pages.front().index, " has ",
                   pages.front().format.words(), ", but page ", page.index, " has ",
                   page.format.words()});
    }
  }
}

}  // namespace clespan::detail
