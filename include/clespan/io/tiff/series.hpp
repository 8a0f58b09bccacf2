#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <clespan/io/tiff/calibration.hpp>
#include <clespan/io/tiff/pages.hpp>

namespace clespan::detail {

/// An axis other than y and x: 'Z', 'C' or 'T'.
struct tiff_axis {
  char name;
  std::uint64_t extent;
};

/// One image of a file. Its planes are numbered page by page, and sample by sample within a page.
struct tiff_series {
  std::vector<tiff_axis> axes;          // over the planes, slowest first
  std::vector<const tiff_page*> pages;  // never empty
  bool one_directory = false;           // the pixels of all pages follow those of the first
  std::size_t series_in_file = 1;
  tiff_calibration calibration{};

  [[nodiscard]] const tiff_format& format() const { return pages.front()->format; }

  /// A name can occur twice, as when each of several channels is an RGB picture.
  [[nodiscard]] std::uint64_t extent(char name) const {
    std::uint64_t product = 1;
    for (const tiff_axis& axis : axes) {
      if (axis.name == name) product = capped_product(product, axis.extent);
    }
    return product;
  }

  [[nodiscard]] std::uint64_t planes() const {
    return capped_product(extent('Z'), capped_product(extent('C'), extent('T')));
  }

  [[nodiscard]] std::uint64_t plane_at(std::uint64_t z, std::uint64_t channel,
                                       std::uint64_t time) const {
    std::uint64_t plane = 0;
    std::uint64_t step = 1;
    for (std::size_t index = axes.size(); index-- > 0;) {
      const tiff_axis& axis = axes[index];
      std::uint64_t& channel_or_time = axis.name == 'C' ? channel : time;
      std::uint64_t& position = axis.name == 'Z' ? z : channel_or_time;
      plane += step * (position % axis.extent);
      position /= axis.extent;
      step *= axis.extent;
    }
    return plane;
  }
};

inline void require_series(const tiff_file& file, std::size_t wanted, std::size_t count) {
  if (wanted >= count) {
    file.refuse<argument_error>({"there is no series ", wanted, "; the last is ", count - 1});
  }
}

/// The pages that are neither marked as thumbnails or pyramid levels, nor at most half as wide and
/// high as the largest: some programs leave out the mark.
inline std::vector<const tiff_page*> full_size_pages(const std::vector<tiff_page>& pages) {
  const tiff_page* largest = &pages.front();
  for (const tiff_page& page : pages) {
    if (page.is_auxiliary == largest->is_auxiliary ? page.format.area() > largest->format.area()
                                                   : largest->is_auxiliary) {
      largest = &page;
    }
  }
  std::vector<const tiff_page*> chosen;
  for (const tiff_page& page : pages) {
    const bool reduced = page.format.area() < largest->format.area() &&
                         page.format.width <= divide_up(largest->format.width, 2) &&
                         page.format.height <= divide_up(largest->format.height, 2);
    if (page.is_auxiliary == largest->is_auxiliary && !reduced) chosen.push_back(&page);
  }
  return chosen;
}

}  // namespace clespan::detail
