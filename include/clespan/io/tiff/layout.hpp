#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/io/tiff/imagej.hpp>
#include <clespan/io/tiff/ome.hpp>
#include <clespan/io/tiff/tifffile.hpp>

namespace clespan::detail {

/// Refuses the microscope formats that look like TIFF but keep their axes in a private tag.
inline void require_plain_tiff(tiff_file& file, const tiff_page& first) {
  turn_to(file, first);
  // libtiff keeps the tags that it does not know as custom values.
  for (int position = 0; position < TIFFGetTagListCount(file.handle()); ++position) {
    const std::uint32_t tag = TIFFGetTagListEntry(file.handle(), position);
    constexpr std::uint32_t zeiss_info = 34412;
    constexpr std::uint32_t metamorph_planes = 33629;
    std::uint32_t planes = 0;
    void* values = nullptr;
    if (tag == metamorph_planes) TIFFGetField(file.handle(), tag, &planes, &values);
    if (tag == zeiss_info || planes > 1) {
      file.refuse({tag == zeiss_info ? "Zeiss LSM" : "MetaMorph STK",
                   " files are not supported; export the image as OME-TIFF"});
    }
  }
}

inline tiff_series described_series(tiff_file& file, const std::vector<tiff_page>& pages,
                                    std::size_t wanted) {
  std::vector<const tiff_page*> full_size = full_size_pages(pages);
  if (is_imagej_description(full_size.front()->description)) {
    require_series(file, wanted, 1);
    return imagej_series(file, std::move(full_size));
  }
  if (auto series = tifffile_series(file, pages, wanted)) return *std::move(series);
  if (is_ome_description(pages.front().description)) return ome_series(file, pages, wanted);
  require_series(file, wanted, 1);
  require_plain_tiff(file, pages.front());
  return {{{'Z', full_size.size()}, {'C', full_size.front()->format.samples}}, full_size};
}

/// Works out which pages make up an image, and checks that they are all there and alike.
inline tiff_series find_series(tiff_file& file, const std::vector<tiff_page>& pages,
                               std::size_t wanted) {
  tiff_series series = described_series(file, pages, wanted);
  for (const tiff_page* page : series.pages) {
    if (page->format != series.format()) {
      file.refuse({"its pages do not form a stack: page ", series.pages.front()->index, " has ",
                   series.format().words(), ", but page ", page->index, " has ",
                   page->format.words()});
    }
  }
  const std::uint64_t needed = series.planes() / series.format().samples;
  if (needed == 0 || (!series.one_directory && needed != series.pages.size())) {
    file.refuse({"it is truncated or damaged: its description needs ", needed,
                 " pages, but it has ", series.pages.size()});
  }
  return series;
}

}  // namespace clespan::detail
