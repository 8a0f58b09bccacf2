#pragma once

/// \file
/// Files of bare pixels in row-major order, read and written box by box.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>

#include <clespan/io/impl/raw_file.hpp>

namespace clespan {

/// How a raw file holds its pixels.
struct raw_read_options {
  std::uint64_t offset = 0;                      ///< The bytes before the first pixel.
  std::endian byte_order = std::endian::native;  ///< ImageJ saves big-endian files by default.
};

/// A raw file that is read box by box: a region_source.
template <pixel T, std::size_t Rank = 3>
class raw_source {
 public:
  using value_type = T;                     ///< The file's pixel type.
  static constexpr bool concurrent = true;  ///< Several threads may read at once.

  /// Opens the file, and keeps it open. Throws io_error if it is too short; it may be longer.
  raw_source(const std::filesystem::path& path, const clespan::shape<Rank>& extents,
             const raw_read_options& options = {})
      : shape_(extents),
        file_(std::make_unique<detail::raw_reader>(path, pixel_type_of<T>, detail::dims_of(extents),
                                                   options.offset, options.byte_order)) {}

  /// As it was given.
  [[nodiscard]] clespan::shape<Rank> shape() const { return shape_; }

  /// Fills `pixels` with the box at `origin`. Throws shape_error if that reaches outside.
  void read(const position<Rank>& origin, const region_view<T, Rank>& pixels) const {
    file_->read(detail::box_at(origin, pixels), pixels.data_handle());
  }

 private:
  clespan::shape<Rank> shape_;
  std::unique_ptr<detail::raw_reader> file_;
};

/// A raw file in the host's byte order that is written box by box, in any order: a region_sink.
/// Until commit() an old file stays as it was, and the destructor removes what was written.
template <pixel T, std::size_t Rank = 3>
class raw_sink {
 public:
  using value_type = T;                     ///< The file's pixel type.
  static constexpr bool concurrent = true;  ///< Several threads may write at once.

  /// Starts a draft beside `path`. Throws io_error.
  raw_sink(const std::filesystem::path& path, const clespan::shape<Rank>& extents)
      : shape_(extents),
        file_(std::make_unique<detail::raw_writer>(path, pixel_type_of<T>,
                                                   detail::dims_of(extents))) {}

  /// As it was given.
  [[nodiscard]] clespan::shape<Rank> shape() const { return shape_; }

  /// Stores the box at `origin`. Throws shape_error if that reaches outside, and io_error if the
  /// disk is full.
  void write(const position<Rank>& origin, const region_view<const T, Rank>& pixels) {
    file_->write(detail::box_at(origin, pixels), pixels.data_handle());
  }

  /// Gives the file its name. Throws io_error if too few pixels were written, or a write failed.
  void commit() { file_->commit(); }

 private:
  clespan::shape<Rank> shape_;
  std::unique_ptr<detail::raw_writer> file_;
};

}  // namespace clespan
