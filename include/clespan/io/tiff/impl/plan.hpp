#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/io/impl/image_writer.hpp>

namespace clespan::detail {

/// All that is known of a file before its pixels. Its pages run through the channels fastest, then
/// the slices, then time, whatever the order of the caller's axes.
struct tiff_plan : image_plan {
  explicit tiff_plan(const image_plan& image) : image_plan(image) {
    if (compression == image_compression::usual) compression = image_compression::none;
    if (compression != image_compression::none && compression != image_compression::deflate) {
      refuse<argument_error>({"the .compression of a TIFF file is none or deflate"});
    }
    if (extent('Y') > UINT32_MAX || row_bytes() > UINT32_MAX) {
      refuse<shape_error>({"TIFF cannot hold the shape ", extents});
    }
  }

  [[nodiscard]] std::size_t pages() const { return extent('T') * extent('Z') * extent('C'); }
  [[nodiscard]] std::size_t row_bytes() const {
    return extent('X') * extent('S') * facts(type).bytes;
  }
  [[nodiscard]] std::size_t page_bytes() const { return extent('Y') * row_bytes(); }

  /// Whether the file could pass the 4 GiB that classic TIFF can address. The margins cover pixels
  /// that grow when compressed, the lists of strips, and a directory for each page.
  [[nodiscard]] bool is_big() const {
    const std::uint64_t bytes = pixel_bytes();
    return bytes > UINT32_MAX ||
           bytes + (bytes / 128) + (std::uint64_t{512} * pages()) > UINT32_MAX;
  }
};

}  // namespace clespan::detail
