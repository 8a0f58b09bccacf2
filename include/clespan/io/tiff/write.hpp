#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <type_traits>

#include <clespan/array/host_pixels.hpp>
#include <clespan/io/tiff/file.hpp>

namespace clespan {

/// How pixels are packed in a written file. Neither loses anything.
enum class tiff_compression : std::uint8_t { none, deflate };

/// How to write a TIFF file.
struct tiff_write_options {
  tiff_compression compression = tiff_compression::none;
};

namespace detail {

/// Copies `count` pixels, from the `first` in row-major order, into a strip.
using tiff_strip_filler = function_ref<void(std::size_t first, std::size_t count, void* strip)>;

/// Whether a file could pass the 4 GiB that classic TIFF can address. The margins cover pixels that
/// grow when compressed, the lists of strips, and a directory for each page.
constexpr bool needs_big_tiff(std::uint64_t pixel_bytes, std::uint64_t pages) {
  return pixel_bytes + (pixel_bytes / 128) + (pages * 512) > UINT32_MAX;
}

CLESPAN_HOST_CONTROL inline void start_page(tiff_file& file, pixel_type type, std::size_t height,
                                            std::size_t width, std::size_t strip_rows,
                                            const tiff_write_options& options) {
  const auto set = [&](std::uint32_t tag, std::size_t value) {
    file.require(TIFFSetField(file.handle(), tag, static_cast<std::uint32_t>(value)) != 0,
                 {"tag ", tag, " cannot be ", value});
  };
  const std::size_t integer_format = facts(type).is_signed ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
  set(TIFFTAG_IMAGEWIDTH, width);
  set(TIFFTAG_IMAGELENGTH, height);
  set(TIFFTAG_SAMPLESPERPIXEL, 1);
  set(TIFFTAG_BITSPERSAMPLE, facts(type).bytes * 8);
  set(TIFFTAG_SAMPLEFORMAT, facts(type).is_real ? SAMPLEFORMAT_IEEEFP : integer_format);
  set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_ROWSPERSTRIP, strip_rows);
  set(TIFFTAG_COMPRESSION, options.compression == tiff_compression::deflate
                               ? COMPRESSION_ADOBE_DEFLATE
                               : COMPRESSION_NONE);
}

CLESPAN_HOST_CONTROL inline void write_pages(const std::filesystem::path& path, pixel_type type,
                                             const dims& extents, tiff_strip_filler fill,
                                             const tiff_write_options& options) {
  const std::size_t bytes = dense_bytes(extents, facts(type).bytes);
  const std::size_t depth = extents.size() == 3 ? extents.front() : 1;
  const std::size_t height = extents[extents.size() - 2];
  const std::size_t width = extents.back();
  if (bytes == 0 || height > UINT32_MAX || width > UINT32_MAX) {
    fail<shape_error>({"cannot write '", path.string(), "': TIFF cannot hold the shape ", extents});
  }
  // tifffile's kind of description. ImageJ's kind would promise it pages with no gaps between them.
  const std::string description =
      extents.size() == 3
          ? text({R"({"shape": [)", depth, ", ", height, ", ", width, R"(], "axes": "ZYX"})"})
          : text({R"({"shape": [)", height, ", ", width, R"(], "axes": "YX"})"});
  constexpr std::size_t strip_bytes = std::size_t{1} << 18U;
  const std::size_t row_bytes = width * facts(type).bytes;
  const std::size_t strip_rows = std::clamp<std::size_t>(strip_bytes / row_bytes, 1, height);
  host_array<std::uint8_t, 1> strip(shape{strip_rows * row_bytes});

  replace_file(path, [&](const std::filesystem::path& draft) {
    tiff_file file(path, draft, needs_big_tiff(bytes, depth));
    const auto check = [&](bool written) {
      if (!written && errno != 0) fail_file("write", path);
      file.require(written, {"a page could not be stored"});
    };
    TIFFSetField(file.handle(), TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    for (std::size_t z = 0; z < depth; ++z) {
      start_page(file, type, height, width, strip_rows, options);
      for (std::size_t top = 0; top < height; top += strip_rows) {
        const std::size_t rows = (std::min)(strip_rows, height - top);
        fill(((z * height) + top) * width, rows * width, strip.data());
        errno = 0;
        check(TIFFWriteEncodedStrip(file.handle(), static_cast<std::uint32_t>(top / strip_rows),
                                    strip.data(), static_cast<tmsize_t>(rows * row_bytes)) >= 0);
      }
      check(TIFFWriteDirectory(file.handle()) != 0);
    }
  });
}

}  // namespace detail

/// Writes a host array or any mdspan of rank 2 or 3 in its own pixel type, one page for each slice.
/// A file that could pass 4 GiB is a BigTIFF.
///
/// Throws io_error, or shape_error if there are no pixels. An old file then stays as it was.
template <host_data Host>
void write_tiff(const std::filesystem::path& path, const Host& pixels,
                const tiff_write_options& options = {}) {
  const auto view = detail::as_view(pixels);
  using view_type = std::remove_const_t<decltype(view)>;
  using value = typename view_type::value_type;
  static_assert(view_type::rank() == 2 || view_type::rank() == 3,
                "clespan: a TIFF image has rank 2 or 3");
  static_assert(pixel<value>, "clespan: TIFF pixels are 8- to 64-bit integers, float or double");
  const auto fill = [&](std::size_t first, std::size_t count, void* strip) {
    detail::for_each_row(view, first, count,
                         [&](const auto& index, std::size_t length, std::size_t done) {
                           detail::move_row<detail::direction::to_device>(
                               view, index, length, static_cast<value*>(strip) + done);
                         });
  };
  detail::write_pages(path, pixel_type_of<value>, detail::dims_of(detail::shape_of(view)), fill,
                      options);
}

}  // namespace clespan
