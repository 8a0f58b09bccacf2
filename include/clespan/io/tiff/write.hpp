#pragma once

/// @file
/// Writing TIFF files, whole or box by box.

#include <cstddef>
#include <filesystem>
#include <memory>

#include <clespan/io/impl/boxes.hpp>
#include <clespan/io/tiff/impl/assembly.hpp>
#include <clespan/io/tiff/options.hpp>

namespace clespan {

/// Writes a host array, any mdspan, or a device array, view or expression, in its own pixel type.
/// Other axes than (z, y, x) are named by `options.axes`.
///
/// The axes and the spacing are described for ImageJ if that can open the file, and otherwise, or
/// if the name ends in `.ome.tif`, as OME-TIFF. A file that could pass 4 GiB is a BigTIFF.
///
/// Throws io_error, shape_error if there are no pixels, or argument_error for wrong axes or a wrong
/// spacing. An old file then stays as it was.
template <class Pixels>
  requires host_data<Pixels> || readable<Pixels>
void write_tiff(const std::filesystem::path& path, const Pixels& pixels,
                const tiff_write_options& options = {}) {
  static_assert(detail::volume_rank<Pixels> >= 2 && detail::volume_rank<Pixels> <= 6,
                "clespan: a TIFF image has 2 to 6 axes");
  detail::write_volume_as_tiff(path, detail::volume_to_write(pixels), options);
}

/// A TIFF file that is written box by box, in any order: a region_sink. commit() leaves the file
/// that write_tiff() would. Until then an old file stays as it was, and the destructor removes what
/// was written. Errors are as in write_tiff(). One thread at a time may use it.
template <pixel T, std::size_t Rank = 3>
class tiff_sink {
  static_assert(Rank >= 2 && Rank <= 6, "clespan: a TIFF image has 2 to 6 axes");

 public:
  using value_type = T;  ///< The file's pixel type.

  /// Starts a draft beside `path`. A compressed file is made from an uncompressed draft, so the
  /// disk needs room for both.
  tiff_sink(const std::filesystem::path& path, const clespan::shape<Rank>& extents,
            const tiff_write_options& options = {})
      : shape_(extents),
        file_(std::make_unique<detail::tiff_assembly>(path, pixel_type_of<T>,
                                                      detail::dims_of(extents), options)) {}

  /// As it was given.
  [[nodiscard]] clespan::shape<Rank> shape() const { return shape_; }

  /// Stores the box at `origin`. Throws shape_error if that reaches outside.
  void write(const position<Rank>& origin, const region_view<const T, Rank>& pixels) {
    file_->write(detail::box_at(origin, pixels), pixels.data_handle());
  }

  /// Gives the file its name. Throws io_error if too few pixels were written, or a write failed.
  void commit() { file_->commit(); }

 private:
  clespan::shape<Rank> shape_;
  std::unique_ptr<detail::tiff_assembly> file_;
};

}  // namespace clespan
