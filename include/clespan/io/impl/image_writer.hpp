#pragma once

// What each format offers for writing.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/io/impl/axis_names.hpp>
#include <clespan/io/impl/calibration.hpp>
#include <clespan/io/options.hpp>
#include <clespan/tiles/box.hpp>
#include <clespan/tiles/team.hpp>

namespace clespan::detail {

/// Of 9. More makes the files of real images a few percent smaller, in several times the time.
inline constexpr int deflate_effort = 1;

/// All that is known of an image before its pixels, checked.
struct image_plan {
  std::filesystem::path path;
  pixel_type type;
  dims extents;
  std::string axes;  // a capital for each extent
  image_compression compression;
  image_calibration calibration{};
  std::optional<image_placement> placement;
  zarr_options zarr;
  std::shared_ptr<const team> members = std::make_shared<team>();  // the processes that write

  image_plan(std::filesystem::path name, pixel_type pixels, dims sizes,
             const image_write_options& options)
      : path(std::move(name)),
        type(pixels),
        extents(std::move(sizes)),
        axes(upper_case(options.axes)),
        compression(options.compression),
        placement(options.placement),
        zarr(options.zarr) {
    if (axes.empty() && extents.size() <= 3) axes = extents.size() == 2 ? "YX" : "ZYX";
    if (axes.size() != extents.size() || !are_axis_names(axes) || axes.find('Y') > axes.find('X') ||
        axes.find('X') > axes.find('S')) {
      refuse<argument_error>({".axes is '", options.axes, "', but the shape ", extents, " needs ",
                              extents.size(),
                              " of T, Z, C, Y, X and S, with Y before X before any S"});
    }
    if (pixel_bytes() == 0) refuse<shape_error>({"the shape ", extents, " has no pixels"});
    if (has('S') && extent('S') != 3 && extent('S') != 4) {
      refuse<shape_error>(
          {"the colours on axis S must be 3 or 4, but are ", extent('S'), "; channels are C"});
    }
    if (options.spacing != voxel_spacing() || !options.unit.empty()) calibrate(options);
    if (placement) check_placement(*placement);
  }

  [[nodiscard]] bool has(char name) const { return axes.find(name) != std::string::npos; }
  [[nodiscard]] std::size_t extent(char name) const {
    return has(name) ? extents[axes.find(name)] : 1;
  }
  [[nodiscard]] std::size_t pixel_bytes() const { return dense_bytes(extents, facts(type).bytes); }

  template <class Error = io_error>
  [[noreturn]] void refuse(text_pieces cause) const {
    fail<Error>({"cannot write '", path.string(), "': ", text(cause)});
  }

 private:
  void calibrate(const image_write_options& options) {
    // A spacing from image_info has three steps, also for a plane.
    const std::size_t rank = has('Z') || options.spacing.rank() == 3 ? 3 : 2;
    const std::array<double, 3> steps =
        checked_spacing(text({"cannot write '", path.string(), "'"}), options.spacing, rank);
    for (std::size_t axis = 3 - rank; axis < 3; ++axis) {
      const std::size_t given = axis + rank - 3;
      calibration.known.at(axis) = options.spacing.is_known(given) && (axis > 0 || has('Z'));
      if (calibration.known.at(axis)) calibration.steps.at(axis) = steps.at(given);
    }
    calibration.unit = usual_unit(options.unit);
  }

  void check_placement(const image_placement& given) const {
    const auto length = [](const std::array<double, 3>& v) { return std::hypot(v[0], v[1], v[2]); };
    const auto is_unit = [&](const auto& direction) {
      return std::abs(length(direction) - 1) < 1e-3;
    };
    if (!std::isfinite(length(given.origin)) ||
        !std::all_of(given.directions.begin(), given.directions.end(), is_unit)) {
      refuse<argument_error>({".placement needs a finite origin, and directions of length 1"});
    }
  }
};

/// An image that is written box by box, in any order, and by several threads at once. An old one
/// stays whole until commit(), and the destructor removes what was not committed.
class image_writer {
 public:
  image_writer() = default;
  image_writer(const image_writer&) = delete;
  image_writer(image_writer&&) = delete;
  image_writer& operator=(const image_writer&) = delete;
  image_writer& operator=(image_writer&&) = delete;
  virtual ~image_writer() = default;

  /// Takes the dense pixels of a box that has the plan's axes, and checks that it lies inside.
  virtual void write(const box& part, const void* pixels) = 0;
  virtual void commit() = 0;
  /// What is best written at once, along the plan's axes; empty if any box is as good.
  [[nodiscard]] virtual dims block() const { return {}; }
};

}  // namespace clespan::detail
