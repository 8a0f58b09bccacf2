#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/io/boxes.hpp>
#include <clespan/io/tiff/decode.hpp>
#include <clespan/io/tiff/layout.hpp>

namespace clespan {

/// What one image of a TIFF file holds.
struct tiff_info {
  pixel_type type = pixel_type::uint8;
  clespan::shape<3> shape;   ///< (z, y, x) of one channel at one time point.
  std::size_t channels = 1;  ///< Red, green, blue and alpha count as one each.
  std::size_t time_points = 1;
  std::size_t series = 1;   ///< The separate images in the file, such as stage positions.
  voxel_spacing spacing{};  ///< (z, y, x); 1 where the file does not say.
  std::string unit{};       ///< Of the spacing, in UTF-8; empty if the file names none.

  /// The spacing (y, x), for an image that is read with rank 2.
  [[nodiscard]] voxel_spacing plane_spacing() const { return {spacing[1], spacing[2]}; }

  /// For structured bindings, which name the first five members.
  template <std::size_t Index>
  [[nodiscard]] auto& get() noexcept {
    return std::get<Index>(std::tie(type, shape, channels, time_points, series));
  }
  /// As above.
  template <std::size_t Index>
  [[nodiscard]] const auto& get() const noexcept {
    return std::get<Index>(std::tie(type, shape, channels, time_points, series));
  }
};

}  // namespace clespan

/// \cond
template <>
struct std::tuple_size<clespan::tiff_info> : std::integral_constant<std::size_t, 5> {};

template <std::size_t Index>
struct std::tuple_element<Index, clespan::tiff_info> {
  using type = std::remove_reference_t<decltype(clespan::tiff_info().get<Index>())>;
};
/// \endcond

namespace clespan {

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
  tiff_reader(const std::filesystem::path& path, const tiff_read_options& options)
      : options_(options), file_(path) {
    [[maybe_unused]] const tiff_listener listener = file_.listen();
    pages_ = list_pages(file_);
    series_ = find_series(file_, pages_, options.series);
    info_ = {sample_type(file_, series_.format()),
             {series_.extent('Z'), series_.format().height, series_.format().width},
             series_.extent('C'),
             series_.extent('T'),
             series_.series_in_file,
             series_.calibration.spacing,
             series_.calibration.unit};
    require_pixels(file_, series_);
    if (options.channel >= info_.channels) {
      file_.refuse<argument_error>(
          {"there is no channel ", options.channel, "; the last is ", info_.channels - 1});
    }
    if (options.time >= info_.time_points) {
      file_.refuse<argument_error>(
          {"there is no time point ", options.time, "; the last is ", info_.time_points - 1});
    }
    const tiff_blocks blocks = prepare_page(file_, series_.format());
    block_ = {1, blocks.has_plain_rows() ? 1 : (std::min)(blocks.height, info_.shape[1]),
              (std::min)(blocks.width, info_.shape[2])};
  }

  [[nodiscard]] const tiff_info& info() const noexcept { return info_; }
  [[nodiscard]] const tiff_file& file() const noexcept { return file_; }
  [[nodiscard]] const shape<3>& block() const noexcept { return block_; }

  /// Hands over every pixel of a box of rank 2 or 3 once, with its position in the box.
  void read(const box& part, function_ref<void(const tiff_run&)> take) {
    const dims& origin = part.origin;
    const dims& extents = part.extents;
    const std::size_t y = extents.size() - 2;
    require_inside("read", file_.path(), part,
                   dims(info_.shape.end() - extents.size(), info_.shape.end()));
    if (part.size() == 0) return;
    [[maybe_unused]] const tiff_listener listener = file_.listen();
    const tiff_window window{origin[y], origin[y + 1], origin[y] + extents[y],
                             origin[y + 1] + extents[y + 1]};
    const std::size_t area = extents[y] * extents[y + 1];
    for (std::size_t done = 0, z = y == 0 ? 0 : origin[0]; done < part.size(); done += area, ++z) {
      const std::uint64_t plane = series_.plane_at(z, options_.channel, options_.time);
      decoder_.decode(plane, window, [&](tiff_run run) {
        run.position += done;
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
  shape<3> block_;
  tiff_decoder decoder_{file_, series_};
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

/// One channel of a TIFF file at one time point, to be read box by box: a region_source. Only the
/// pages, and their strips or tiles, that a box touches are decoded. Files, values and errors are
/// as in read_tiff(). One thread at a time may use it.
template <pixel T, std::size_t Rank = 3>
class tiff_source {
  static_assert(Rank == 2 || Rank == 3, "clespan: a TIFF image has rank 2 or 3");

 public:
  using value_type = T;  ///< What the pixels are converted to.

  /// Opens and checks the file, and keeps it open.
  explicit tiff_source(const std::filesystem::path& path, const tiff_read_options& options = {})
      : reader_(std::make_unique<detail::tiff_reader>(path, options)) {
    if (const std::size_t slices = info().shape[0]; Rank == 2 && slices != 1) {
      reader_->file().refuse<shape_error>({"it has ", slices, " slices, so its rank is not 2"});
    }
  }

  /// What read_tiff_info() returns.
  [[nodiscard]] const tiff_info& info() const noexcept { return reader_->info(); }
  /// (z, y, x), or (y, x).
  [[nodiscard]] clespan::shape<Rank> shape() const { return own_axes(info().shape); }
  /// The least that is decoded at once.
  [[nodiscard]] clespan::shape<Rank> block_shape() const { return own_axes(reader_->block()); }

  /// Fills `pixels` with the box at `origin`. Throws shape_error if that reaches outside.
  void read(const position<Rank>& origin, const region_view<T, Rank>& pixels) {
    const auto store = visit_pixel_type(
        info().type, [](auto zero) { return &detail::store_run<decltype(zero), T>; });
    reader_->read(detail::box_at(origin, pixels), [&](const detail::tiff_run& run) {
      store(reader_->file(), run, pixels.data_handle());
    });
  }

 private:
  static clespan::shape<Rank> own_axes(const clespan::shape<3>& all) {
    clespan::shape<Rank> extents;
    for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = all[axis + 3 - Rank];
    return extents;
  }

  std::unique_ptr<detail::tiff_reader> reader_;
};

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
  tiff_source<T, Rank> source(path, options);
  host_array<T, Rank> pixels(source.shape());
  source.read({}, pixels.view());
  return pixels;
}

}  // namespace clespan
