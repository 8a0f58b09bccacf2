#pragma once

/// @file
/// What the readers and writers of images are told, and what they tell.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/pixel.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/base/voxel_spacing.hpp>

namespace clespan {

/// What else a NIfTI file says of its place. It has two transforms, and viewers differ in which
/// they prefer, so a result gets both.
struct nifti_spaces {
  int sform_code = 1;  ///< Which space the placement is in; 1 is the scanner's.
  int qform_code = 1;
  /// From points (x, y, z, 1) of that space to the qform's, in NIfTI's orientation.
  std::array<std::array<double, 4>, 3> to_qform{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

  /// Compares the numbers exactly.
  friend bool operator==(const nifti_spaces&, const nifti_spaces&) = default;
};

/// Where an image lies in the scanner or on the stage. Points and directions are (z, y, x), with x
/// toward the patient's left, y toward the back and z toward the head, as in DICOM.
struct image_placement {
  std::array<double, 3> origin{};  ///< The centre of the first pixel, in the spacing's unit.
  /// Where the image's z, y and x axes point. Each has length 1.
  std::array<std::array<double, 3>, 3> directions{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  nifti_spaces nifti{};  ///< Only NIfTI files have and keep it.

  /// Compares the numbers exactly.
  friend bool operator==(const image_placement&, const image_placement&) = default;
};

/// What one image of a file holds.
struct image_info {
  pixel_type type = pixel_type::uint8;  ///< Holds the values, after any rescaling.
  clespan::shape<3> shape;              ///< (z, y, x) of one channel at one time point.
  std::size_t channels = 1;             ///< Red, green, blue and alpha count as one each.
  std::size_t time_points = 1;
  std::size_t series = 1;  ///< The separate images in the file, such as stage positions.
  /// (z, y, x); 1, and not is_known(), where the file does not say.
  voxel_spacing spacing = voxel_spacing().with_unknown(0).with_unknown(1).with_unknown(2);
  std::string unit{};      ///< Of the spacing, in UTF-8; empty if the file names none.
  std::size_t levels = 1;  ///< Of the image's pyramid; level 0 has the full size.
  bool rgb = false;        ///< Whether channels 0, 1 and 2 are the colours of a picture.
  std::optional<image_placement> placement{};  ///< If the file says.
  std::vector<std::filesystem::path>
      files{};  ///< All that the image is read from; a Zarr store is one.

  /// The spacing (y, x), for an image that is read with rank 2.
  [[nodiscard]] voxel_spacing plane_spacing() const {
    voxel_spacing plane{spacing[1], spacing[2]};
    if (!spacing.is_known(1)) plane = plane.with_unknown(0);
    return spacing.is_known(2) ? plane : plane.with_unknown(1);
  }
};

/// Which part of a file to read, each counted from 0.
struct image_read_options {
  std::size_t channel = 0;
  std::size_t time = 0;
  std::size_t series = 0;
  std::size_t level = 0;  ///< Of a pyramid. The shape and the spacing are that level's.
  /// Names the file's axes, slowest first, whatever it says itself: one of T, Z, C, Y, X and S (the
  /// colours of a pixel) for each, as in "ZCYX". Axes of extent 1 may all be left out.
  std::string axes{};
};

/// How pixels are packed in a written file. None of them loses anything.
enum class image_compression : std::uint8_t {
  usual,  ///< As the format or the name implies: blosc in Zarr, deflate in PNG and `.gz`, or none.
  none,
  deflate,  ///< Called gzip or zlib by some formats.
  zstd,     ///< In Zarr.
  blosc     ///< In Zarr; with zstd inside.
};

/// How to lay out an OME-Zarr store.
struct zarr_options {
  int version = 3;   ///< Of Zarr: 3 is OME-Zarr 0.5, and 2 is OME-Zarr 0.4.
  shape<3> chunk{};  ///< (z, y, x); chosen for the image if left out.
  shape<3> shard{};  ///< (z, y, x), of whole chunks; by default each chunk is a file.
  std::size_t levels =
      0;  ///< Of the pyramid; by default, until a level is at most 256 wide and high.
};

/// How to write an image. The texts are not copied.
struct image_write_options {
  image_compression compression = image_compression::usual;
  /// (z, y, x). Pixels without a Z axis also take (y, x). Only known steps are stored.
  voxel_spacing spacing{};
  std::string_view unit{};  ///< Of the spacing, in UTF-8.
  /// Names the pixels' axes, slowest first, as in "TZCYX". Y comes before X; S comes after both,
  /// and is red, green, blue and perhaps alpha. Rank 2 is "YX" and rank 3 "ZYX" by default.
  std::string_view axes{};
  std::optional<image_placement> placement{};  ///< Stored by the formats that have a place for it.
  zarr_options zarr{};
};

/// The options that make a result lie on `image` in a viewer. They refer to its unit.
[[nodiscard]] inline image_write_options aligned_with(const image_info& image) {
  return {.spacing = image.spacing, .unit = image.unit, .placement = image.placement};
}

}  // namespace clespan
