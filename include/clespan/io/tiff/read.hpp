#pragma once

/// @file
/// Reading TIFF files, whole or box by box.

#include <cstddef>
#include <filesystem>
#include <memory>

#include <clespan/io/tiff/impl/reader.hpp>
#include <clespan/io/tiff/options.hpp>

namespace clespan {

/// Describes an image without decoding its pixels. Throws as read_tiff() does.
[[nodiscard]] inline tiff_info read_tiff_info(const std::filesystem::path& path,
                                              const tiff_read_options& options = {});

/// One channel of a TIFF file at one time point, to be read box by box: a region_source. Only the
/// pages, and their strips or tiles, that a box touches are decoded. Files, values and errors are
/// as in read_tiff(). One thread at a time may use it.
template <pixel T, std::size_t Rank = 3>
class tiff_source {
  static_assert(Rank == 2 || Rank == 3, "clespan: a TIFF image is read with rank 2 or 3");

 public:
  using value_type = T;  ///< What the pixels are converted to.

  /// Opens and checks the file, and keeps it open.
  explicit tiff_source(const std::filesystem::path& path, const tiff_read_options& options = {})
      : reader_(std::make_unique<detail::tiff_reader>(path, options, Rank)) {}

  /// What read_tiff_info() returns.
  [[nodiscard]] const tiff_info& info() const noexcept { return reader_->info(); }
  /// (z, y, x), or (y, x).
  [[nodiscard]] clespan::shape<Rank> shape() const {
    return detail::shape_from<Rank>(reader_->extents());
  }
  /// The least that is decoded at once.
  [[nodiscard]] clespan::shape<Rank> block_shape() const {
    return detail::shape_from<Rank>(reader_->block());
  }

  /// Fills `pixels` with the box at `origin`. Throws shape_error if that reaches outside.
  void read(const position<Rank>& origin, const region_view<T, Rank>& pixels) {
    reader_->read(detail::box_at(origin, pixels), pixels.data_handle(),
                  detail::patch_store_for<T>(info().type));
  }

 private:
  std::unique_ptr<detail::tiff_reader> reader_;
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
  tiff_source<T, Rank> source(path, options);
  host_array<T, Rank> pixels(source.shape());
  source.read({}, pixels.view());
  return pixels;
}

}  // namespace clespan

#include <clespan/io/tiff/impl/read.ipp>
