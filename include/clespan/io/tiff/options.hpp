#pragma once

/// @file
/// What the readers and writers of TIFF files are told, and what they tell.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <clespan/base/pixel.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/base/voxel_spacing.hpp>

namespace clespan {

/// What one image of a TIFF file holds.
struct tiff_info {
  pixel_type type = pixel_type::uint8;
  clespan::shape<3> shape;   ///< (z, y, x) of one channel at one time point.
  std::size_t channels = 1;  ///< Red, green, blue and alpha count as one each.
  std::size_t time_points = 1;
  std::size_t series = 1;  ///< The separate images in the file, such as stage positions.
  /// (z, y, x); 1, and not is_known(), where the file does not say.
  voxel_spacing spacing = voxel_spacing().with_unknown(0).with_unknown(1).with_unknown(2);
  std::string unit{};      ///< Of the spacing, in UTF-8; empty if the file names none.
  std::size_t levels = 1;  ///< Of the image's pyramid; level 0 has the full size.
  bool rgb = false;        ///< Whether channels 0, 1 and 2 are the colours of a picture.

  /// The spacing (y, x), for an image that is read with rank 2.
  [[nodiscard]] voxel_spacing plane_spacing() const {
    voxel_spacing plane{spacing[1], spacing[2]};
    if (!spacing.is_known(1)) plane = plane.with_unknown(0);
    return spacing.is_known(2) ? plane : plane.with_unknown(1);
  }
};

/// Which part of a file to read, each counted from 0.
struct tiff_read_options {
  std::size_t channel = 0;
  std::size_t time = 0;
  std::size_t series = 0;
  std::size_t level = 0;  ///< Of a pyramid. The shape and the spacing are that level's.
  /// Names the file's axes, slowest first, whatever it says itself: one of T, Z, C, Y, X and S (the
  /// colours of a pixel) for each, as in "ZCYX". Axes of extent 1 may all be left out.
  std::string axes{};
};

/// How pixels are packed in a written file. Neither loses anything.
enum class tiff_compression : std::uint8_t { none, deflate };

/// How to write a TIFF file. The texts are not copied.
struct tiff_write_options {
  tiff_compression compression = tiff_compression::none;
  /// (z, y, x). Pixels without a Z axis also take (y, x). Only known steps are stored.
  voxel_spacing spacing{};
  std::string_view unit{};  ///< Of the spacing, in UTF-8.
  /// Names the pixels' axes, slowest first, as in "TZCYX". Y comes before X; S comes after both,
  /// and is red, green, blue and perhaps alpha. Rank 2 is "YX" and rank 3 "ZYX" by default.
  std::string_view axes{};
};

}  // namespace clespan
