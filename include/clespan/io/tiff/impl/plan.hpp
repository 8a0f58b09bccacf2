#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/io/impl/axis_names.hpp>
#include <clespan/io/impl/calibration.hpp>
#include <clespan/io/tiff/options.hpp>
#include <clespan/tiles/box.hpp>

namespace clespan::detail {

/// All that is known of a file before its pixels. Its pages run through the channels fastest, then
/// the slices, then time, whatever the order of the caller's axes.
struct tiff_plan {
  std::filesystem::path path;
  pixel_type type;
  tiff_compression compression;
  dims extents;
  std::string axes;
  image_calibration calibration{};

  tiff_plan(std::filesystem::path name, pixel_type pixels, dims sizes,
            const tiff_write_options& options)
      : path(std::move(name)),
        type(pixels),
        compression(options.compression == image_compression::usual ? image_compression::none
                                                                    : options.compression),
        extents(std::move(sizes)),
        axes(upper_case(options.axes)) {
    const std::string failure = text({"cannot write '", path.string(), "'"});
    if (axes.empty() && extents.size() <= 3) axes = extents.size() == 2 ? "YX" : "ZYX";
    if (axes.size() != extents.size() || !are_axis_names(axes) || axes.find('Y') > axes.find('X') ||
        axes.find('X') > axes.find('S')) {
      fail<argument_error>({failure, ": .axes is '", options.axes, "', but the shape ", extents,
                            " needs ", extents.size(),
                            " of T, Z, C, Y, X and S, with Y before X before any S"});
    }
    if (pixel_bytes() == 0 || extent('Y') > UINT32_MAX || extent('X') > UINT32_MAX) {
      fail<shape_error>({failure, ": TIFF cannot hold the shape ", extents});
    }
    if (has('S') && extent('S') != 3 && extent('S') != 4) {
      fail<shape_error>({failure, ": the colours on axis S must be 3 or 4, but are ", extent('S'),
                         "; channels are C"});
    }
    if (options.spacing != voxel_spacing() || !options.unit.empty()) calibrate(failure, options);
  }

  [[nodiscard]] bool has(char name) const { return axes.find(name) != std::string::npos; }
  [[nodiscard]] std::size_t extent(char name) const {
    return has(name) ? extents[axes.find(name)] : 1;
  }
  [[nodiscard]] std::size_t pages() const { return extent('T') * extent('Z') * extent('C'); }
  [[nodiscard]] std::size_t row_bytes() const {
    return extent('X') * extent('S') * facts(type).bytes;
  }
  [[nodiscard]] std::size_t page_bytes() const { return extent('Y') * row_bytes(); }
  [[nodiscard]] std::size_t pixel_bytes() const { return dense_bytes(extents, facts(type).bytes); }

  /// Whether the file could pass the 4 GiB that classic TIFF can address. The margins cover pixels
  /// that grow when compressed, the lists of strips, and a directory for each page.
  [[nodiscard]] bool is_big() const {
    const std::uint64_t bytes = pixel_bytes();
    return bytes > UINT32_MAX ||
           bytes + (bytes / 128) + (std::uint64_t{512} * pages()) > UINT32_MAX;
  }

  /// Some rows of a page, as a box of the caller's pixels.
  [[nodiscard]] box rows_of(std::size_t page, std::size_t top, std::size_t rows) const {
    box part = box_over(extents);
    const auto take = [&](char name, std::size_t first, std::size_t count) {
      if (!has(name)) return;
      part.origin[axes.find(name)] = first;
      part.extents[axes.find(name)] = count;
    };
    for (const char name : {'C', 'Z', 'T'}) {
      take(name, page % extent(name), 1);
      page /= extent(name);
    }
    take('Y', top, rows);
    return part;
  }

 private:
  void calibrate(std::string_view failure, const tiff_write_options& options) {
    // A spacing from tiff_info has three steps, also for a plane.
    const std::size_t rank = has('Z') || options.spacing.rank() == 3 ? 3 : 2;
    const std::array<double, 3> steps = checked_spacing(failure, options.spacing, rank);
    for (std::size_t axis = 3 - rank; axis < 3; ++axis) {
      const std::size_t given = axis + rank - 3;
      calibration.known.at(axis) = options.spacing.is_known(given) && (axis > 0 || has('Z'));
      if (calibration.known.at(axis)) calibration.steps.at(axis) = steps.at(given);
    }
    calibration.unit = usual_unit(options.unit);
  }
};

}  // namespace clespan::detail
