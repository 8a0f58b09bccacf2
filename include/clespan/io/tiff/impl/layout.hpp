#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/io/impl/axis_names.hpp>
#include <clespan/io/tiff/impl/series.hpp>

namespace clespan::detail {

/// The axes of a series, those over its pages first.
inline std::vector<tiff_axis*> axes_in(tiff_series& series) {
  std::vector<tiff_axis*> axes;
  for (tiff_axes* part : {&series.across, &series.within}) {
    for (tiff_axis& axis : *part) axes.push_back(&axis);
  }
  return axes;
}

/// Those that tifffile and NumPy show: all but the ones of extent 1 around y and x.
inline std::vector<tiff_axis*> shown_axes(tiff_series& series) {
  std::vector<tiff_axis*> axes = axes_in(series);
  std::erase_if(axes, [](const tiff_axis* axis) {
    return axis->extent == 1 && axis->name != 'Y' && axis->name != 'X';
  });
  return axes;
}

inline dims extents_of(const std::vector<tiff_axis*>& axes) {
  dims extents;
  for (const tiff_axis* axis : axes) extents.push_back(axis->extent);
  return extents;
}

inline void rename_axes(const tiff_file& file, tiff_series& series, std::string_view given) {
  std::string names = upper_case(given);
  if (!are_axis_names(names)) {
    file.refuse<argument_error>(
        {".axes is '", given, "', but must have Y and X, and may have T, Z, C and S, each once"});
  }
  std::vector<tiff_axis*> axes = axes_in(series);
  // A description may list axes of extent 1 that the array never had, and those are not y or x.
  const auto may_name = [](char name, const tiff_axis* axis) {
    return (name != 'Y' && name != 'X') || axis->extent != 1 ||
           std::string_view("TZC").find(axis->name) == std::string_view::npos;
  };
  if (!std::equal(names.begin(), names.end(), axes.begin(), axes.end(), may_name)) {
    axes = shown_axes(series);
  }
  // One plane is as well a stack of one.
  if (axes.size() == 2 && names.ends_with("YX")) names = "YX";
  if (names.size() != axes.size()) {
    file.refuse<argument_error>({".axes is '", given, "', but its shape ", extents_of(axes),
                                 " has ", axes.size(), " axes"});
  }
  for (std::size_t axis = 0; axis < axes.size(); ++axis) axes[axis]->name = names[axis];
}

/// Takes one axis without a name for z, and refuses what is still unclear then.
inline void settle_axes(const tiff_file& file, tiff_series& series) {
  const std::vector<tiff_axis*> axes = shown_axes(series);
  std::string stated;
  std::string settled;
  for (tiff_axis* axis : axes) {
    stated += axis->name;
    if (axis->name == 'Q' || axis->name == 'I') axis->name = 'Z';
    if (axis->name != 'C' && axis->name != 'S') settled += axis->name;
  }
  const auto refuse = [&](std::string_view cause) {
    const std::string_view example = std::string_view("TZCYX").substr(axes.size() == 4 ? 1 : 0);
    file.refuse({"its shape ", extents_of(axes), " with axes '", stated, "' ", cause,
                 "; name them with .axes, as in \"", axes.size() < 4 ? "ZYX" : example, "\""});
  };
  if (settled.find_first_not_of("TZYX") != std::string::npos) {
    refuse("has an axis that is not slices, channels or time");
  }
  std::sort(settled.begin(), settled.end());
  if (std::adjacent_find(settled.begin(), settled.end()) != settled.end()) {
    refuse("does not say which axis is z");
  }
}

/// What each axis of the stored pixels means: 'T', 'Z', 'C', 'Y', 'X', or anything if its extent is
/// 1. Only 'C' can occur twice, as when each of several channels is an RGB picture.
struct tiff_layout {
  tiff_axes axes;  // those over the pages, and then a page's rows, columns and samples
  bool rgb = false;

  /// Those of a page are still to be given their extents.
  tiff_layout(const tiff_file& file, tiff_series& series, std::string_view names) {
    if (!names.empty()) rename_axes(file, series, names);
    settle_axes(file, series);
    const tiff_page& page = series.pages.front();
    std::array<char, 3> meanings{'-', '-', '-'};
    auto stated = series.within.begin();
    for (const tiff_axis& own : axes_of(page)) {
      if (own.extent == 1) continue;
      while (stated->extent == 1) ++stated;
      meanings.at(std::string_view("YXS").find(own.name)) = (stated++)->name;
    }
    // Channels that tifffile was told of become planar RGB if there happen to be three or four.
    rgb = page.rgb && (meanings[2] == 'S' || (meanings[2] == 'C' && !page.planar));
    axes = series.across;
    for (const char name : meanings) axes.push_back({name, 1});
    for (tiff_axis& axis : axes) {
      if (axis.name == 'S') axis.name = 'C';
    }
  }

  void set_page_format(const tiff_file& file, const tiff_format& format) {
    auto axis = axes.end() - 3;
    for (const std::uint64_t extent :
         {format.height, format.width, std::uint32_t{format.samples}}) {
      if (axis->name == '-' && extent > 1) file.refuse({"a level is larger than the image"});
      (axis++)->extent = extent;
    }
    rgb = rgb && extent('C') == format.samples;
  }

  [[nodiscard]] std::uint64_t extent(char name) const {
    std::uint64_t product = 1;
    for (const tiff_axis& axis : axes) {
      if (axis.name == name) product = capped_product(product, axis.extent);
    }
    return product;
  }
};

}  // namespace clespan::detail
