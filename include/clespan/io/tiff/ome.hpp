#pragma once

#include <pugixml.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/io/tiff/series.hpp>

namespace clespan::detail {

inline bool is_ome_description(std::string_view description) {
  return description.find("<OME") != std::string_view::npos ||
         description.find(":OME ") != std::string_view::npos;
}

/// The elements of a name below `parent`, whatever their namespace prefix.
inline pugi::xpath_node_set ome_elements(const pugi::xml_node& parent, std::string_view name) {
  return parent.select_nodes(text({".//*[local-name()='", name, "']"}).c_str());
}

/// Refuses a TiffData element whose planes are in another file of a multi-file data set.
inline void require_own_planes(const tiff_file& file, const pugi::xml_node& block) {
  const pugi::xml_node owner = block.first_child();  // UUID is the only child there can be
  if (owner.type() != pugi::node_element) return;
  const pugi::xml_node root = block.parent().parent().parent();
  const std::string_view own_id = root.attribute("UUID").value();
  const std::string_view name = owner.attribute("FileName").value();
  // The id comes first, because files get renamed.
  if (own_id.empty() ? name.empty() || name == file.path().filename().string()
                     : own_id == owner.child_value()) {
    return;
  }
  file.refuse({"its OME description puts planes in another file, '", name,
               "'; images that span several files are not supported"});
}

/// Puts the pages in the order of the series' axes, as the TiffData elements say.
inline void place_ome_pages(const tiff_file& file, const pugi::xml_node& pixels,
                            const std::vector<tiff_page>& pages, tiff_series& series) {
  const std::uint64_t needed = series.planes();
  const pugi::xpath_node_set blocks = ome_elements(pixels, "TiffData");
  for (const pugi::xpath_node& block : blocks) require_own_planes(file, block.node());
  if (needed > pages.size()) {
    file.refuse({"it is truncated or incomplete: its OME description needs ", needed,
                 " pages, but it has ", pages.size()});
  }
  series.pages.assign(needed, nullptr);
  const auto place = [&](const pugi::xml_node& block) {
    const std::uint64_t z = block.attribute("FirstZ").as_ullong();
    const std::uint64_t channel = block.attribute("FirstC").as_ullong();
    const std::uint64_t time = block.attribute("FirstT").as_ullong();
    if (z >= series.extent('Z') || channel >= series.extent('C') || time >= series.extent('T')) {
      file.refuse({"its OME description is damaged: a plane lies outside the image"});
    }
    const pugi::xml_attribute first_page = block.attribute("IFD");
    std::uint64_t left = block.attribute("PlaneCount")
                             .as_ullong(block
                                            .attribute("NumPlanes")  // its name until 2009
                                            .as_ullong(first_page.empty() ? pages.size() : 1));
    for (std::uint64_t to = series.plane_at(z, channel, time), from = first_page.as_ullong();
         left > 0 && to < needed && from < pages.size(); --left) {
      series.pages[to++] = &pages[from++];
    }
  };
  if (blocks.empty()) place({});
  for (const pugi::xpath_node& block : blocks) place(block.node());
  const auto missing = std::count(series.pages.begin(), series.pages.end(), nullptr);
  if (missing > 0) {
    file.refuse({"it is truncated or incomplete: ", missing, " of the ", needed,
                 " pages in its OME description are missing"});
  }
}

inline tiff_calibration ome_calibration(const pugi::xml_node& pixels) {
  const auto step = [&](std::string_view axis) {
    const std::string name = text({"PhysicalSize", axis});
    const pugi::xml_attribute unit = pixels.attribute((name + "Unit").c_str());
    return tiff_step{described_number(pixels.attribute(name.c_str()).value()),
                     unit.empty() ? micrometre : unit.value()};
  };
  return calibration_of({step("Z"), step("Y"), step("X")});
}

/// One Image element of an OME-TIFF file.
inline tiff_series ome_series(const tiff_file& file, const std::vector<tiff_page>& pages,
                              std::size_t wanted) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_string(pages.front().description.c_str());
  if (!parsed) file.refuse({"its OME description is damaged: ", parsed.description()});
  pugi::xpath_node_set images = ome_elements(document, "Pixels");
  if (images.empty()) {
    file.refuse({"its OME description has no image; one in a companion file is not supported"});
  }
  if (!ome_elements(document, "ModuloAlongZ").empty()) {
    file.refuse({"its OME description folds another axis into z, which is not supported"});
  }
  require_series(file, wanted, images.size());
  images.sort();
  const pugi::xml_node pixels = images[wanted].node();
  const auto size = [&](char axis) -> std::uint64_t {
    const std::string name = std::string("Size") + axis;
    const pugi::xml_attribute value = pixels.attribute(name.c_str());
    if (value.as_llong() < 1) {
      file.refuse({"its OME description is damaged: ", name, " is '", value.value(), "'"});
    }
    return value.as_ullong();
  };

  const std::string_view order = pixels.attribute("DimensionOrder").value();  // fastest first
  const std::string_view letters = "XYZCT";
  if (!order.starts_with("XY") ||
      !std::is_permutation(order.begin(), order.end(), letters.begin(), letters.end())) {
    file.refuse({"its OME description is damaged: DimensionOrder is '", order, "'"});
  }
  const std::uint64_t first_page =
      ome_elements(pixels, "TiffData").first().node().attribute("IFD").as_ullong();
  const tiff_format& format = pages[first_page < pages.size() ? first_page : 0].format;

  tiff_series series;
  series.series_in_file = images.size();
  series.calibration = ome_calibration(pixels);
  for (const char axis : {order[4], order[3], order[2]}) {
    // SizeC counts each sample of an RGB page.
    series.axes.push_back({axis, axis == 'C' ? divide_up(size(axis), format.samples) : size(axis)});
  }
  place_ome_pages(file, pixels, pages, series);
  series.axes.push_back({'C', format.samples});
  if (size('X') != format.width || size('Y') != format.height || size('C') != series.extent('C')) {
    file.refuse({"its OME description gives ", size('X'), " x ", size('Y'), " pixels and ",
                 size('C'), " channels, but its pages have ", format.words()});
  }
  return series;
}

}  // namespace clespan::detail
