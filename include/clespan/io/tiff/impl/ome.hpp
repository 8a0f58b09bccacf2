#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/io/tiff/impl/ome_files.hpp>
#include <clespan/io/tiff/impl/series.hpp>

namespace clespan::detail {

/// The Pixels elements of the images that are stored in TIFF pages.
inline std::vector<pugi::xml_node> ome_images(const pugi::xml_node& root) {
  std::vector<pugi::xml_node> placed;
  std::vector<pugi::xml_node> silent;
  for (const pugi::xml_node& image : ome_children(root, "Image")) {
    for (const pugi::xml_node& pixels : ome_children(image, "Pixels")) {
      const std::vector<pugi::xml_node> blocks = ome_children(pixels, "TiffData");
      if (std::any_of(blocks.begin(), blocks.end(), [](const pugi::xml_node& block) {
            return block.attribute("PlaneCount").as_ullong(1) > 0;
          })) {
        placed.push_back(pixels);
      } else if (ome_children(pixels, "MetadataOnly").empty() &&
                 ome_children(pixels, "BinData").empty()) {
        silent.push_back(pixels);
      }
    }
  }
  // An image that says nothing of its pages can only have those from the first on.
  if (placed.empty() && !silent.empty()) placed.push_back(silent.front());
  return placed;
}

inline std::uint64_t ome_size(const tiff_file& file, const pugi::xml_node& pixels, char axis) {
  const std::string name = std::string("Size") + axis;
  const pugi::xml_attribute value = pixels.attribute(name.c_str());
  if (value.as_llong() < 1) {
    file.refuse({"its OME description is damaged: ", name, " is '", value.value(), "'"});
  }
  return value.as_ullong();
}

/// The axes over the pages. SizeC counts each sample of an RGB page.
inline tiff_axes ome_axes(const tiff_file& file, const pugi::xml_node& pixels,
                          std::size_t samples) {
  const std::string_view order = pixels.attribute("DimensionOrder").value();  // fastest first
  const std::string_view letters = "XYZCT";
  if (!order.starts_with("XY") ||
      !std::is_permutation(order.begin(), order.end(), letters.begin(), letters.end())) {
    file.refuse({"its OME description is damaged: DimensionOrder is '", order, "'"});
  }
  tiff_axes axes;
  for (const char name : {order[4], order[3], order[2]}) {
    axes.push_back({name, divide_up(ome_size(file, pixels, name), name == 'C' ? samples : 1)});
  }
  return axes;
}

/// The pages in the order of `axes`, as the TiffData elements place them.
inline tiff_pages ome_pages(const tiff_file& file, ome_data_set& set,
                            const std::vector<pugi::xml_node>& blocks, const tiff_axes& axes) {
  const std::uint64_t needed = product_of(axes);
  std::map<std::uint64_t, const tiff_page*> placed;
  for (const pugi::xml_node& block : blocks) {
    std::uint64_t to = 0;
    for (const tiff_axis& axis : axes) {
      const std::uint64_t first =
          block.attribute((std::string("First") + axis.name).c_str()).as_ullong();
      if (first >= axis.extent) {
        file.refuse({"its OME description is damaged: a plane lies outside the image"});
      }
      to = (to * axis.extent) + first;
    }
    const tiff_pages& pages = set.pages_of(block);
    const pugi::xml_attribute first_page = block.attribute("IFD");
    std::uint64_t left = block.attribute("PlaneCount")
                             .as_ullong(block
                                            .attribute("NumPlanes")  // its name until 2009
                                            .as_ullong(first_page.empty() ? pages.size() : 1));
    for (std::uint64_t from = first_page.as_ullong();
         left > 0 && to < needed && from < pages.size(); --left) {
      placed[to++] = &pages[from++];
    }
  }
  if (placed.size() < needed) {
    file.refuse({"it is truncated or incomplete: its OME description needs ", needed,
                 " pages, but it has ", placed.size()});
  }
  tiff_pages pages;
  pages.reserve(placed.size());
  for (const auto& [plane, page] : placed) pages.push_back(*page);
  return pages;
}

inline image_calibration ome_calibration(const pugi::xml_node& pixels) {
  const auto step = [&](std::string_view axis) {
    const std::string name = text({"PhysicalSize", axis});
    const pugi::xml_attribute unit = pixels.attribute((name + "Unit").c_str());
    return stated_step{described_number(pixels.attribute(name.c_str()).value()),
                       unit.empty() ? micrometre : unit.value()};
  };
  return calibration_of({step("Z"), step("Y"), step("X")});
}

/// One Image element of an OME-TIFF data set.
inline tiff_series ome_series(tiff_files& files, const tiff_pages& own_pages,
                              const std::string& description, const tiff_read_options& options) {
  tiff_file& file = files.first();
  ome_data_set set(files, own_pages, description);
  const std::vector<pugi::xml_node> images = ome_images(set.root());
  if (images.empty()) file.refuse({"its OME description has no image with pixels in TIFF pages"});
  if (options.axes.empty() &&
      !set.root().select_node("//*[local-name()='ModuloAlongZ']").node().empty()) {
    file.refuse(
        {"its OME description folds another axis into z; to take that as slices, name the "
         "file's .axes"});
  }
  require_series(file, options.series, images.size());
  const pugi::xml_node pixels = images[options.series];
  std::vector<pugi::xml_node> blocks = ome_children(pixels, "TiffData");
  if (blocks.empty()) blocks.emplace_back();

  const tiff_pages& pages = set.pages_of(blocks.front());
  const std::uint64_t first_page = blocks.front().attribute("IFD").as_ullong();
  const tiff_page& first = pages[first_page < pages.size() ? first_page : 0];
  const tiff_format& format = first.format;
  const std::uint64_t width = ome_size(file, pixels, 'X');
  const std::uint64_t height = ome_size(file, pixels, 'Y');
  const std::uint64_t channels = ome_size(file, pixels, 'C');
  const bool fits =
      width == format.width && height == format.height && channels % format.samples == 0;
  tiff_series series{{}, ome_axes(file, pixels, format.samples), axes_of(first)};
  if (fits) series.calibration = ome_calibration(pixels);

  const auto is_own = [&](const pugi::xml_node& block) { return set.is_own(block); };
  if (options.series == 0 && (!fits || product_of(series.across) > own_pages.size()) &&
      std::all_of(blocks.begin(), blocks.end(), is_own) &&
      (own_pages.size() == 1 ? is_page_saved_again(file, first)
                             : are_pages_saved_again(file, own_pages))) {
    series.pages = own_pages;
    fit_to_pages(file, series, options);
    return series;
  }
  series.pages = ome_pages(file, set, blocks, series.across);
  if (!fits) {
    file.refuse({"its OME description gives ", width, " x ", height, " pixels and ", channels,
                 " channels, but its pages have ", format.words()});
  }
  series.series_in_file = images.size();
  return series;
}

}  // namespace clespan::detail
