#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/base/function_ref.hpp>
#include <clespan/base/host_array.hpp>
#include <clespan/io/tiff/series.hpp>

namespace clespan::detail {

/// How the current page is cut into blocks, which are its strips or its tiles.
struct tiff_blocks {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t samples = 1;  // of a pixel, side by side in one block
  std::size_t row_bytes = 0;
  std::size_t across = 0;
  std::size_t per_plane = 0;
  std::size_t count = 0;
  bool tiled = false;
  std::uint16_t compression = COMPRESSION_NONE;

  /// Whether any rows of a block can be read without those above them.
  [[nodiscard]] bool has_plain_rows() const { return !tiled && compression == COMPRESSION_NONE; }
};

/// No data in this compression unpacks to more than so many times its size.
constexpr std::uint64_t greatest_expansion(std::uint16_t compression) {
  switch (compression) {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return 1032;
    case COMPRESSION_LZW:
      return 4096;
    default:
      return 65536;
  }
}

/// Readies libtiff to decode the current page, or says why it cannot.
inline tiff_blocks prepare_page(const tiff_file& file, const tiff_format& format) {
  tiff_blocks blocks;
  blocks.compression = file.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (TIFFIsCODECConfigured(blocks.compression) == 0) {
    file.refuse({"compression scheme ", blocks.compression, " is not supported by this libtiff"});
  }
  const bool planar = file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const auto colours = file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  if (colours == PHOTOMETRIC_YCBCR && blocks.compression == COMPRESSION_JPEG && !planar) {
    TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  } else if (colours > PHOTOMETRIC_SEPARATED) {
    file.refuse({"its colour space (photometric interpretation ", colours, ") is not supported"});
  }
  blocks.tiled = TIFFIsTiled(file.handle()) != 0;
  blocks.width = blocks.tiled ? file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : format.width;
  blocks.height = blocks.tiled
                      ? file.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                      : (std::min)(file.tag(TIFFTAG_ROWSPERSTRIP, format.height), format.height);
  if (format.area() == 0 || blocks.width == 0 || blocks.height == 0) {
    file.refuse({"it is damaged: a page, or its strips or tiles, have no pixels"});
  }
  blocks.samples = planar ? 1 : format.samples;
  blocks.row_bytes = divide_up(capped_product(blocks.width, blocks.samples * format.bits), 8);
  blocks.across = divide_up(format.width, blocks.width);
  blocks.per_plane = blocks.across * divide_up(format.height, blocks.height);
  blocks.count = capped_product(blocks.per_plane, planar ? format.samples : 1);
  return blocks;
}

/// The bytes of one page of a one-directory stack, whose blocks must follow one another.
inline std::uint64_t one_directory_step(const tiff_file& file, const tiff_series& series,
                                        const tiff_blocks& blocks) {
  const tiff_format& format = series.format();
  const std::uint64_t step = blocks.row_bytes * format.height * (format.samples / blocks.samples);
  const std::uint64_t start = TIFFGetStrileOffset(file.handle(), 0);
  const std::uint64_t pages = series.planes() / format.samples;
  const std::uint64_t bytes = capped_product(step, pages);
  const auto last = static_cast<std::uint32_t>(blocks.count - 1);
  const std::uint64_t end =
      TIFFGetStrileOffset(file.handle(), last) + TIFFGetStrileByteCount(file.handle(), last);
  const std::uint64_t directory = series.pages.front()->offset;
  if (!blocks.has_plain_rows() || end < start + step || (last > 0 && end != start + step) ||
      bytes > file.bytes() - start || (directory >= start && directory - start < bytes)) {
    file.refuse({"it is truncated or damaged: its description needs ", pages, " pages of ",
                 format.words(), ", which its ", file.bytes(), " bytes do not hold"});
  }
  return step;
}

/// Checks that the file can hold the pixels that it claims, before any memory is set aside for
/// them.
inline void require_pixels(tiff_file& file, const tiff_series& series) {
  const tiff_format& format = series.format();
  std::uint64_t room = file.bytes();
  for (const tiff_page* page : series.pages) {
    turn_to(file, *page);
    const tiff_blocks blocks = prepare_page(file, format);
    const std::uint64_t rows = blocks.tiled ? capped_product(blocks.height, blocks.count)
                                            : format.height * (format.samples / blocks.samples);
    const std::uint64_t least_bytes =
        capped_product(blocks.row_bytes, rows) / greatest_expansion(blocks.compression);
    if (least_bytes > room) {
      file.refuse({"it is truncated or damaged: its ", file.bytes(), " bytes are too few for ",
                   series.pages.size(), series.pages.size() == 1 ? " page of " : " pages of ",
                   format.words()});
    }
    room -= least_bytes;
    for (std::uint32_t block = 0; block < blocks.count; ++block) {
      const std::uint64_t start = TIFFGetStrileOffset(file.handle(), block);
      const std::uint64_t bytes = TIFFGetStrileByteCount(file.handle(), block);
      if (start == 0 || bytes == 0 || start > file.bytes() || bytes > file.bytes() - start) {
        file.refuse({"it is truncated or damaged: pixels of page ", page->index, " are missing"});
      }
    }
    if (series.one_directory) one_directory_step(file, series, blocks);
  }
}

/// Widens samples that are packed bit after bit, highest first.
template <class T>
void unpack_bits(const std::uint8_t* packed, unsigned bits, T* samples, std::size_t count) {
  std::uint32_t window = 0;
  unsigned filled = 0;
  for (std::size_t sample = 0; sample < count; ++sample) {
    for (; filled < bits; filled += 8) window = (window << 8U) | *packed++;
    filled -= bits;
    samples[sample] = static_cast<T>((window >> filled) & ((1U << bits) - 1));
  }
}

/// The pixels of a plane from `top` and `left` up to, but without, `bottom` and `right`.
struct tiff_window {
  std::size_t top = 0;
  std::size_t left = 0;
  std::size_t bottom = 0;
  std::size_t right = 0;
};

/// Part of a row: `count` pixels of the file's type, `step` apart, from `position` in their window.
struct tiff_run {
  const void* pixels;
  std::size_t step;
  std::size_t count;
  std::size_t position;
};

/// Decodes the planes of a series block by block, through scratch memory that it keeps.
class tiff_decoder {
 public:
  tiff_decoder(tiff_file& file, const tiff_series& series) : file_(&file), series_(&series) {}

  /// Reads only the blocks that the window touches. It must have pixels.
  void decode(std::uint64_t plane, const tiff_window& window,
              function_ref<void(const tiff_run&)> take) {
    const tiff_format& format = series_->format();
    const std::size_t page = plane / format.samples;
    const std::size_t sample = plane % format.samples;
    turn_to(*file_, *series_->pages[series_->one_directory ? 0 : page]);
    const tiff_blocks blocks = prepare_page(*file_, format);
    const std::size_t first_block = sample / blocks.samples * blocks.per_plane;
    const std::size_t sample_bytes = divide_up(format.bits, 8);
    for (std::size_t top = window.top, bottom = 0; top < window.bottom; top = bottom) {
      bottom = (std::min)(window.bottom, top - (top % blocks.height) + blocks.height);
      // One strip may hold a whole page of any size.
      if (blocks.has_plain_rows()) {
        bottom = (std::min)(bottom, top + divide_up(bytes_at_once, blocks.row_bytes));
      }
      for (std::size_t left = window.left, right = 0; left < window.right; left = right) {
        const std::size_t skipped = left % blocks.width;
        right = (std::min)(window.right, left - skipped + blocks.width);
        const std::size_t block =
            first_block + (top / blocks.height * blocks.across) + (left / blocks.width);
        const std::uint8_t* rows =
            read_rows(blocks, page, static_cast<std::uint32_t>(block), top, bottom);
        for (std::size_t y = top; y < bottom; ++y) {
          const std::uint8_t* row = whole_bytes(rows + ((y - top) * blocks.row_bytes),
                                                (skipped + right - left) * blocks.samples);
          take({row + (((skipped * blocks.samples) + (sample % blocks.samples)) * sample_bytes),
                blocks.samples, right - left,
                ((y - window.top) * (window.right - window.left)) + left - window.left});
        }
      }
    }
  }

 private:
  static constexpr std::size_t bytes_at_once = std::size_t{1} << 18U;

  /// The rows of a page from `top` up to `bottom`, which all lie in one block.
  const std::uint8_t* read_rows(const tiff_blocks& blocks, std::size_t page, std::uint32_t block,
                                std::size_t top, std::size_t bottom) {
    TIFF* handle = file_->handle();
    const std::size_t above = top % blocks.height;
    std::size_t skipped = above * blocks.row_bytes;
    bool whole = false;
    if (blocks.has_plain_rows()) {
      block_.resize({(bottom - top) * blocks.row_bytes});
      stored_.resize(block_.shape());
      const auto bytes = static_cast<tmsize_t>(block_.size());
      std::uint64_t start = TIFFGetStrileOffset(handle, block) + std::exchange(skipped, 0);
      if (series_->one_directory) start += page * one_directory_step(*file_, *series_, blocks);
      whole =
          read_bytes(*file_, start, stored_.data(), stored_.size()) &&
          TIFFReadFromUserBuffer(handle, block, stored_.data(), bytes, block_.data(), bytes) != 0;
    } else {
      const std::size_t rest = series_->format().height - (top - above);
      block_.resize(
          {(blocks.tiled ? blocks.height : (std::min)(blocks.height, rest)) * blocks.row_bytes});
      const auto bytes = static_cast<tmsize_t>(block_.size());
      const auto read = blocks.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
      whole = read(handle, block, block_.data(), bytes) == bytes;
    }
    file_->require(whole, {"it is truncated or damaged: page ", page, " cannot be decoded"});
    return block_.data() + skipped;
  }

  const std::uint8_t* whole_bytes(const std::uint8_t* row, std::size_t count) {
    const unsigned bits = series_->format().bits;
    if (bits % 8 == 0) return row;
    unpacked_.resize({2 * count});
    void* samples = unpacked_.data();
    if (bits < 8) {
      unpack_bits(row, bits, static_cast<std::uint8_t*>(samples), count);
    } else {
      unpack_bits(row, bits, static_cast<std::uint16_t*>(samples), count);
    }
    return unpacked_.data();
  }

  tiff_file* file_;
  const tiff_series* series_;
  host_array<std::uint8_t, 1> stored_;
  host_array<std::uint8_t, 1> block_;
  host_array<std::uint8_t, 1> unpacked_;
};

}  // namespace clespan::detail
