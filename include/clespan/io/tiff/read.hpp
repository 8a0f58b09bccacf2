#pragma once

#include <cstddef>
#include <cstring>
#include <filesystem>
#include <limits>
#include <type_traits>
#include <vector>

#include <clespan/io/tiff/decode.hpp>
#include <clespan/io/tiff/layout.hpp>

namespace clespan {

/// What one image of a TIFF file holds.
struct tiff_info {
  pixel_type type = pixel_type::uint8;
  clespan::shape<3> shape;   ///< (z, y, x) of one channel at one time point.
  std::size_t channels = 1;  ///< Red, green, blue and alpha count as one each.
  std::size_t time_points = 1;
  std::size_t series = 1;  ///< The separate images in the file, such as stage positions.
};

/// Which part of a file to read, each counted from 0.
struct tiff_read_options {
  std::size_t channel = 0;
  std::size_t time = 0;
  std::size_t series = 0;
};

namespace detail {

/// An open file in which the chosen image has been found and checked.
class tiff_reader {
 public:
  CLESPAN_HOST_CONTROL tiff_reader(const std::filesystem::path& path,
                                   const tiff_read_options& options)
      : options_(options),
        file_(path),
        pages_(list_pages(file_)),
        series_(find_series(file_, pages_, options.series)),
        info_{sample_type(file_, series_.format()),
              {series_.extent('Z'), series_.format().height, series_.format().width},
              series_.extent('C'),
              series_.extent('T'),
              series_.series_in_file} {
    require_pixels(file_, series_);
    if (options.channel >= info_.channels) {
      file_.refuse<argument_error>(
          {"there is no channel ", options.channel, "; the last is ", info_.channels - 1});
    }
    if (options.time >= info_.time_points) {
      file_.refuse<argument_error>(
          {"there is no time point ", options.time, "; the last is ", info_.time_points - 1});
    }
  }

  [[nodiscard]] const tiff_info& info() const noexcept { return info_; }
  [[nodiscard]] const tiff_file& file() const noexcept { return file_; }

  /// Hands over every pixel once, with its position in the volume.
  CLESPAN_HOST_CONTROL void read(function_ref<void(const tiff_run&)> take) {
    tiff_decoder decoder(file_, series_);
    for (std::size_t z = 0; z < info_.shape[0]; ++z) {
      decoder.decode(series_.plane_at(z, options_.channel, options_.time), [&](tiff_run run) {
        run.position += z * series_.format().area();
        take(run);
      });
    }
  }

 private:
  tiff_read_options options_;
  tiff_file file_;
  std::vector<tiff_page> pages_;
  tiff_series series_;
  tiff_info info_;
};

/// Whether `T` takes a value: an integer type exactly, a real one by rounding.
template <class T, class Stored>
constexpr bool holds(Stored value) {
  if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Stored>) {
    // One past the maximum saturates, and may round back to itself.
    constexpr T half_range = ((std::numeric_limits<T>::max)() / 2) + 1;
    if (value >= 2 * static_cast<Stored>(half_range)) return false;
  }
  return !std::is_integral_v<T> || convert_pixel<Stored>(convert_pixel<T>(value)) == value;
}

template <class Stored, class T>
void store_run(const tiff_file& file, const tiff_run& run, T* volume) {
  const auto* stored = static_cast<const Stored*>(run.pixels);
  T* row = volume + run.position;
  if (std::is_same_v<Stored, T> && run.step == 1) {
    std::memcpy(row, stored, run.count * sizeof(T));
    return;
  }
  for (std::size_t x = 0; x < run.count; ++x) {
    const Stored value = stored[x * run.step];
    row[x] = convert_pixel<T>(value);
    if (!holds<T>(value)) {
      file.refuse<argument_error>({"its ", name_of(pixel_type_of<Stored>), " value ", value,
                                   " does not fit ", name_of(pixel_type_of<T>)});
    }
  }
}

}  // namespace detail

/// Describes an image without decoding its pixels. Throws as read_tiff() does.
[[nodiscard]] inline tiff_info read_tiff_info(const std::filesystem::path& path,
                                              const tiff_read_options& options = {}) {
  return detail::tiff_reader(path, options).info();
}

/// Reads one channel at one time point, as (z, y, x), or as (y, x) if `Rank` is 2.
///
/// Values are the stored numbers: palettes and calibrations are not applied. They are converted to
/// `T`, by rounding if that is float or double.
///
/// Throws io_error if the file is missing, truncated, damaged or unsupported; argument_error if it
/// lacks the part that `options` names, or has a value that an integer `T` cannot hold; shape_error
/// if `Rank` is 2 and there are several slices.
template <pixel T, std::size_t Rank = 3>
[[nodiscard]] host_array<T, Rank> read_tiff(const std::filesystem::path& path,
                                            const tiff_read_options& options = {}) {
  static_assert(Rank == 2 || Rank == 3, "clespan: a TIFF image has rank 2 or 3");
  detail::tiff_reader reader(path, options);
  const tiff_info& info = reader.info();
  if (Rank == 2 && info.shape[0] != 1) {
    reader.file().refuse<shape_error>({"it has ", info.shape[0], " slices, so its rank is not 2"});
  }
  shape<Rank> extents;
  for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = info.shape[axis + 3 - Rank];
  host_array<T, Rank> pixels(extents);
  const auto store =
      visit_pixel_type(info.type, [](auto zero) { return &detail::store_run<decltype(zero), T>; });
  reader.read([&](const detail::tiff_run& run) { store(reader.file(), run, pixels.data()); });
  return pixels;
}

}  // namespace clespan
