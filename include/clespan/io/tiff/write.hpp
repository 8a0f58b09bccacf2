#pragma once

/// @file
/// Writing TIFF files, whole or box by box.

#include <cstddef>
#include <filesystem>
#include <memory>

#include <clespan/io/image/write.hpp>
#include <clespan/io/tiff/options.hpp>

namespace clespan {
namespace detail {

void write_as_tiff(const image_plan& plan, const volume_ref& pixels);

std::unique_ptr<image_writer> start_as_tiff(const image_plan& plan);

}  // namespace detail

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
  const detail::volume_ref volume = detail::volume_to_write(pixels);
  detail::write_as_tiff({path, volume.type, volume.extents, options}, volume);
}

/// An image_sink that leaves the file that write_tiff() would, whatever its name.
template <pixel T, std::size_t Rank = 3>
class tiff_sink : public image_sink<T, Rank> {
 public:
  /// Starts a draft beside `path`. A compressed file is made from an uncompressed draft, so the
  /// disk needs room for both.
  tiff_sink(const std::filesystem::path& path, const clespan::shape<Rank>& extents,
            const tiff_write_options& options = {})
      : image_sink<T, Rank>(detail::start_as_tiff, path, extents, options) {}
};

}  // namespace clespan

#if CLESPAN_IO_WITH_BODIES
#include <clespan/io/tiff/impl/write.ipp>
#endif
