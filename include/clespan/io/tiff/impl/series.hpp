#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <clespan/io/impl/calibration.hpp>
#include <clespan/io/tiff/impl/blocks.hpp>
#include <clespan/io/tiff/options.hpp>

namespace clespan::detail {

/// An axis as a file states it. 'S' is the samples of a pixel, and 'Q' has no name.
struct tiff_axis {
  char name;
  std::uint64_t extent;
};

using tiff_axes = std::vector<tiff_axis>;

inline std::uint64_t product_of(const tiff_axes& axes) {
  std::uint64_t product = 1;
  for (const tiff_axis& axis : axes) product = capped_product(product, axis.extent);
  return product;
}

/// The axes within a page, slowest first.
inline tiff_axes axes_of(const tiff_page& page) {
  tiff_axes axes{{'Y', page.format.height}, {'X', page.format.width}};
  if (page.format.samples > 1) {
    axes.insert(page.planar ? axes.begin() : axes.end(), {'S', page.format.samples});
  }
  return axes;
}

/// One image of a file.
struct tiff_series {
  tiff_pages pages;  // never empty
  tiff_axes across;  // over the pages, slowest first
  tiff_axes within;  // the extents other than 1 are those of axes_of() a page, under any names
  bool one_directory = false;  // the pixels of all pages follow those of the first
  std::size_t series_in_file = 1;
  image_calibration calibration{};
  std::int32_t value_offset = 0;      // to be added to the stored numbers
  std::vector<tiff_pages> reduced{};  // the levels of a pyramid that are among the file's pages

  [[nodiscard]] const tiff_format& format() const { return pages.front().format; }
};

/// Pages that nothing describes are slices.
inline tiff_series plain_series(tiff_pages pages) {
  tiff_axes across{{'Z', pages.size()}};
  tiff_axes within = axes_of(pages.front());
  return {std::move(pages), std::move(across), std::move(within)};
}

inline void require_series(const tiff_file& file, std::size_t wanted, std::size_t count) {
  if (wanted >= count) {
    file.refuse<argument_error>({"there is no series ", wanted, "; the last is ", count - 1});
  }
}

/// The pages that are not marked as thumbnails, levels or masks, unless all are.
inline tiff_pages main_pages(const tiff_pages& pages) {
  tiff_pages chosen;
  std::copy_if(pages.begin(), pages.end(), std::back_inserter(chosen),
               [](const tiff_page& page) { return !page.is_auxiliary; });
  return chosen.empty() ? pages : chosen;
}

/// The pages of each format, in the order in which the formats first come.
inline std::vector<tiff_pages> group_by_format(const tiff_pages& pages) {
  std::map<tiff_format, std::size_t> group_of;
  std::vector<tiff_pages> groups;
  for (const tiff_page& page : pages) {
    const auto [place, is_new] = group_of.try_emplace(page.format, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(page);
  }
  return groups;
}

/// Whether a file's only page is complete and nothing follows it, as when a program saves one
/// slice with the stack's description. What is left of a stack that was cut short goes on past it.
inline bool is_page_saved_again(tiff_file& file, const tiff_page& page) {
  const tiff_directory directory(file, page.offset);
  if (directory.find(TIFFTAG_COMPRESSION) == nullptr) return false;  // as only ImageJ writes it
  const tiff_blocks blocks = prepare_page(file, page);
  const std::uint64_t end = (std::max)(end_of_pixels(file, page, blocks), directory.end());
  const auto is_padded_to = [&](std::size_t word) {
    return file.bytes() == divide_up(end, word) * word;
  };
  return !blocks.has_plain_rows() || is_padded_to(1) || is_padded_to(2) || is_padded_to(16);
}

/// Whether each page has a copy of its own of the first's description, as a program leaves them
/// that saves some slices again. Those that write such descriptions store them once.
inline bool are_pages_saved_again(const tiff_file& file, const tiff_pages& pages) {
  const auto first = tiff_directory(file, pages.front().offset).descriptions();
  std::set<std::uint64_t> places;
  return std::all_of(pages.begin(), pages.end(), [&](const tiff_page& page) {
    const tiff_directory directory(file, page.offset);
    const tiff_directory::entry* description = directory.find(TIFFTAG_IMAGEDESCRIPTION);
    return description != nullptr && places.insert(description->offset).second &&
           directory.descriptions() == first;
  });
}

/// Settles a difference between the pages that the description counts and those that are there.
inline void fit_to_pages(tiff_file& file, tiff_series& series, const tiff_read_options& options) {
  const std::uint64_t needed = product_of(series.across);
  const std::size_t there = series.pages.size();
  if (needed == there) return;
  if (there == 1) {
    const tiff_page& page = series.pages.front();
    if (needed > 1 && holds_pages_in_a_row(file, page, needed)) {
      series.one_directory = true;
    } else if (!series.one_directory && is_page_saved_again(file, page)) {
      series.across.clear();
    } else {
      file.refuse({"it is truncated or damaged: its description needs ", needed, " pages of ",
                   page.format.words(), ", which its ", file.bytes(), " bytes do not hold"});
    }
    return;
  }
  std::erase_if(series.across, [](const tiff_axis& axis) { return axis.extent == 1; });
  if (options.axes.empty() &&
      (series.across.size() > 1 || !are_pages_saved_again(file, series.pages))) {
    file.refuse({"it is truncated or damaged: its description needs ", needed,
                 " pages, but it has ", there, "; to take them as they are, name their .axes"});
  }
  series.across = {{series.across.size() == 1 ? series.across.front().name : 'Z', there}};
}

}  // namespace clespan::detail
