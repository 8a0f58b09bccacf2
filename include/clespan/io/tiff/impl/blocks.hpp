#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>

#include <clespan/io/tiff/impl/pages.hpp>

namespace clespan::detail {

/// How a page is cut into blocks, which are its strips or its tiles.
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

/// Readies libtiff to decode a page, or says why it cannot.
inline tiff_blocks prepare_page(tiff_file& file, const tiff_page& page) {
  turn_to(file, page);
  const tiff_format& format = page.format;
  tiff_blocks blocks;
  blocks.compression = file.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (TIFFIsCODECConfigured(blocks.compression) == 0) {
    file.refuse({"compression scheme ", blocks.compression, " is not supported by this libtiff"});
  }
  const auto colours = file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  if (colours == PHOTOMETRIC_YCBCR && blocks.compression == COMPRESSION_JPEG && !page.planar) {
    TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  } else if (colours > PHOTOMETRIC_SEPARATED) {
    file.refuse({"its colour space (photometric interpretation ", colours, ") is not supported"});
  }
  blocks.tiled = TIFFIsTiled(file.handle()) != 0;
  blocks.width = blocks.tiled ? file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : format.width;
  blocks.height = blocks.tiled
                      ? file.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                      : (std::min)(file.tag(TIFFTAG_ROWSPERSTRIP, format.height), format.height);
  if (blocks.width == 0 || blocks.height == 0) {
    file.refuse({"it is damaged: the strips or tiles of a page have no pixels"});
  }
  blocks.samples = page.planar ? 1 : format.samples;
  blocks.row_bytes = divide_up(capped_product(blocks.width, blocks.samples * format.bits), 8);
  blocks.across = divide_up(format.width, blocks.width);
  blocks.per_plane = blocks.across * divide_up(format.height, blocks.height);
  blocks.count = capped_product(blocks.per_plane, page.planar ? format.samples : 1);
  return blocks;
}

/// The bytes of a page's pixels when they are not compressed.
inline std::uint64_t plain_bytes(const tiff_format& format, const tiff_blocks& blocks) {
  const std::uint64_t rows = blocks.tiled
                                 ? capped_product(blocks.height, blocks.count)
                                 : std::uint64_t{format.height} * (format.samples / blocks.samples);
  return capped_product(blocks.row_bytes, rows);
}

/// Where the pixels of the current page end. Refuses a file that does not hold them all.
inline std::uint64_t end_of_pixels(const tiff_file& file, const tiff_page& page,
                                   const tiff_blocks& blocks) {
  std::uint64_t end = 0;
  for (std::uint32_t block = 0; block < blocks.count; ++block) {
    const std::uint64_t start = TIFFGetStrileOffset(file.handle(), block);
    const std::uint64_t bytes = TIFFGetStrileByteCount(file.handle(), block);
    if (start == 0 || bytes == 0 || start > file.bytes() || bytes > file.bytes() - start) {
      file.refuse({"it is truncated or damaged: pixels of page ", page.index, " are missing"});
    }
    end = (std::max)(end, start + bytes);
  }
  return end;
}

/// Whether the pixels of `count` pages can follow one another from those of this one.
inline bool holds_pages_in_a_row(tiff_file& file, const tiff_page& page, std::uint64_t count) {
  const tiff_blocks blocks = prepare_page(file, page);
  if (!blocks.has_plain_rows()) return false;
  const std::uint64_t start = TIFFGetStrileOffset(file.handle(), 0);
  const std::uint64_t length = end_of_pixels(file, page, blocks) - start;
  const std::uint64_t step = plain_bytes(page.format, blocks);
  const std::uint64_t limit = page.offset >= start ? page.offset : file.bytes();
  return (blocks.count == 1 ? length >= step : length == step) &&
         capped_product(step, count) <= limit - start;
}

/// Refuses a page that cannot be decoded, or whose pixels are not all there.
inline tiff_page::survey survey_page(tiff_file& file, const tiff_page& page) {
  [[maybe_unused]] const tiff_listener listener = file.listen();
  const tiff_blocks blocks = prepare_page(file, page);
  const std::uint64_t bytes = plain_bytes(page.format, blocks);
  tiff_page::survey found{page.offset, bytes / greatest_expansion(blocks.compression)};
  if (found.least_bytes > file.bytes()) return found;
  end_of_pixels(file, page, blocks);
  const std::uint64_t start = TIFFGetStrileOffset(file.handle(), 0);
  bool is_plain = blocks.has_plain_rows() && page.format.samples == 1 &&
                  file.tag<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_LSB2MSB &&
                  file.stored()->holds(start, bytes);
  for (std::uint32_t strip = 1; is_plain && strip < blocks.count; ++strip) {
    is_plain = TIFFGetStrileOffset(file.handle(), strip) ==
               start + (strip * blocks.height * blocks.row_bytes);
  }
  if (is_plain) found.plain_start = start;
  return found;
}

/// Every directory of a file that has just been opened.
inline tiff_pages list_pages(tiff_files& files, std::size_t number) {
  tiff_file& file = files.at(number);
  [[maybe_unused]] const tiff_listener listener = file.listen();
  tiff_pages pages;
  const auto add_page = [&] {
    pages.push_back(current_page(file, number, pages.size()));
    try {
      pages.back().surveyed = survey_page(file, pages.back());
    } catch (const io_error&) {
      return;  // an error only if the page is chosen
    }
  };
  add_page();
  while (TIFFLastDirectory(file.handle()) == 0) {
    file.require(TIFFReadDirectory(file.handle()) != 0,
                 {"it is truncated or damaged: the list of pages breaks off, or runs in a circle, "
                  "at page ",
                  pages.size()});
    add_page();
  }
  [[maybe_unused]] const tiff_directory must_be_whole(file, pages.back().offset);
  return pages;
}

/// Checks that the files can hold the pixels that they claim, before any memory is set aside.
inline void require_pixels(tiff_files& files, const tiff_pages& pages) {
  std::map<std::size_t, std::uint64_t> claimed;  // by file
  for (const tiff_page& page : pages) {
    tiff_file& file = files.at(page.file);
    const std::uint64_t least =
        (page.is_surveyed() ? page.surveyed : survey_page(file, page)).least_bytes;
    if (least > file.bytes() - claimed[page.file]) {
      file.refuse({"it is truncated or damaged: its ", file.bytes(), " bytes are too few for ",
                   pages.size(), pages.size() == 1 ? " page of " : " pages of ",
                   page.format.words()});
    }
    claimed[page.file] += least;
  }
}

}  // namespace clespan::detail
