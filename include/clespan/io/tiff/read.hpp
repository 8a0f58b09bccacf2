#pragma once

/// @file
/// Reading TIFF files, whole or box by box.

#include <cstddef>
#include <filesystem>
#include <memory>

#include <clespan/io/image/read.hpp>
#include <clespan/io/tiff/options.hpp>

namespace clespan {
namespace detail {

std::shared_ptr<image_reader> open_as_tiff(const std::filesystem::path& path,
                                           const image_read_options& options);

}  // namespace detail

/// Describes an image without decoding its pixels. Throws as read_tiff() does.
[[nodiscard]] inline tiff_info read_tiff_info(const std::filesystem::path& path,
                                              const tiff_read_options& options = {}) {
  return detail::open_as_tiff(path, options)->info;
}

/// An image_source that opens TIFF and LSM files alone.
template <pixel T, std::size_t Rank = 3>
class tiff_source : public image_source<T, Rank> {
 public:
  /// Opens and checks the file, and keeps it open. Throws as read_tiff() does.
  explicit tiff_source(const std::filesystem::path& path, const tiff_read_options& options = {})
      : image_source<T, Rank>(detail::open_as_tiff(path, options)) {}
};

/// Reads one channel at one time point, as (z, y, x), or as (y, x) if `Rank` is 2.
///
/// Values are the stored numbers, with ImageJ's signed pixels restored; palettes are not applied.
/// They are converted to `T`, by rounding if that is float or double.
///
/// Throws io_error if the file is missing, truncated, damaged or unsupported; argument_error if it
/// lacks the part or the axes that `options` names, or has a value that an integer `T` cannot hold;
/// shape_error if `Rank` is 2 and there are several slices.
template <pixel T, std::size_t Rank = 3>
[[nodiscard]] host_array<T, Rank> read_tiff(const std::filesystem::path& path,
                                            const tiff_read_options& options = {}) {
  const tiff_source<T, Rank> source(path, options);
  host_array<T, Rank> pixels(source.shape());
  source.read({}, pixels.view());
  return pixels;
}

}  // namespace clespan

#if CLESPAN_IO_WITH_BODIES
#include <clespan/io/tiff/impl/read.ipp>
#endif
