#pragma once

/// @file
/// Reading images of any format: whole, onto the device, or box by box.

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include <clespan/io/impl/config.hpp>
#include <clespan/io/impl/image_input.hpp>
#include <clespan/io/options.hpp>

namespace clespan {

/// What an image is read from: a file, a Zarr store, a folder of DICOM files or of 2D images, or a
/// list of such files. A folder's 2D images are stacked in natural order, and a list's as given.
struct image_files {
  /// One file or folder.
  template <class Path>
    requires std::constructible_from<std::filesystem::path, const Path&>
  image_files(const Path& path) : paths{std::filesystem::path(path)} {}
  /// The slices of a stack.
  image_files(std::vector<std::filesystem::path> slices) : paths(std::move(slices)) {}
  /// The slices of a stack.
  image_files(std::initializer_list<std::filesystem::path> slices) : paths(slices) {}

  std::vector<std::filesystem::path> paths;  ///< As they were given.
};

namespace detail {

std::shared_ptr<image_reader> open_image(const image_files& files,
                                         const image_read_options& options);

}  // namespace detail

/// Describes an image without decoding its pixels. Throws as read_image() does.
[[nodiscard]] inline image_info read_image_info(const image_files& files,
                                                const image_read_options& options = {}) {
  return detail::open_image(files, options)->info;
}

/// One channel of an image at one time point, to be read box by box: a region_source. Only the
/// parts of the file that a box touches are decoded, on all cores. Values and errors are as in
/// read_image(). Copies share the open file, and several threads may read at once.
template <pixel T, std::size_t Rank = 3>
class image_source {
  static_assert(Rank == 2 || Rank == 3, "clespan: an image is read with rank 2 or 3");

 public:
  using value_type = T;                     ///< What the pixels are converted to.
  static constexpr bool unchanging = true;  ///< A tiled_volume may keep its pixels.

  /// Opens and checks the file, and keeps it open.
  explicit image_source(const image_files& files, const image_read_options& options = {})
      : image_source(detail::open_image(files, options)) {}

  /// What read_image_info() returns.
  [[nodiscard]] const image_info& info() const noexcept { return state_.info(); }
  /// (z, y, x), or (y, x).
  [[nodiscard]] clespan::shape<Rank> shape() const {
    return detail::shape_from<Rank>(state_.extents());
  }
  /// The least that is decoded at once.
  [[nodiscard]] clespan::shape<Rank> block_shape() const {
    return detail::shape_from<Rank>(state_.block());
  }

  /// Fills `pixels` with the box at `origin`. Throws shape_error if that reaches outside.
  void read(const position<Rank>& origin, const region_view<T, Rank>& pixels) const {
    state_.read(detail::box_at(origin, pixels), pixels.data_handle());
  }

 protected:
  /// Takes a file that a format has opened.
  explicit image_source(std::shared_ptr<detail::image_reader> file)
      : state_(std::move(file), detail::wanted_as<T>, Rank) {}

 private:
  friend struct detail::access;

  detail::image_input state_;
};

/// Reads one channel at one time point, as (z, y, x), or as (y, x) if `Rank` is 2. The format is
/// told from the content.
///
/// Values are the stored numbers, after any slope and intercept of the file. They are converted to
/// `T`, by rounding if that is float or double.
///
/// Throws io_error if the file is missing, truncated, damaged or unsupported, or its format was not
/// built in; argument_error if it lacks the part or the axes that `options` names, or has a value
/// that an integer `T` cannot hold; shape_error if `Rank` is 2 and there are several slices.
template <pixel T, std::size_t Rank = 3>
[[nodiscard]] host_array<T, Rank> read_image(const image_files& files,
                                             const image_read_options& options = {}) {
  const image_source<T, Rank> source(files, options);
  host_array<T, Rank> pixels(source.shape());
  source.read({}, pixels.view());
  return pixels;
}

}  // namespace clespan

#if CLESPAN_IO_WITH_BODIES
#include <clespan/io/image/impl/read.ipp>
#endif
