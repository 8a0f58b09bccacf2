#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <clespan/base/pixel.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/io/tiff/file.hpp>

namespace clespan::detail {

/// A product of numbers from a file: it sticks at the maximum rather than wrap.
constexpr std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t most = (std::numeric_limits<std::uint64_t>::max)();
  return b != 0 && a > most / b ? most : a * b;
}

/// What the pages of one image must have in common.
struct tiff_format {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint16_t samples = 1;
  std::uint16_t bits = 1;
  std::uint16_t sample_format = SAMPLEFORMAT_UINT;

  friend bool operator==(const tiff_format&, const tiff_format&) = default;

  [[nodiscard]] std::uint64_t area() const { return std::uint64_t{width} * height; }
  [[nodiscard]] std::string words() const {
    return text({width, " x ", height, " pixels with ", samples, " x ", bits, " bits",
                 sample_format == SAMPLEFORMAT_IEEEFP ? " (float)" : "",
                 sample_format == SAMPLEFORMAT_INT ? " (signed)" : ""});
  }
};

/// One directory of a file.
struct tiff_page {
  std::size_t index = 0;
  std::uint64_t offset = 0;
  tiff_format format;
  bool is_auxiliary = false;  // marked as a thumbnail, a pyramid level or a transparency mask
  std::string description;
};

inline tiff_page current_page(const tiff_file& file, std::size_t index) {
  if (file.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1) {
    file.refuse({"pages that are volumes (the ImageDepth tag) are not supported"});
  }
  tiff_page page;
  page.index = index;
  page.offset = TIFFCurrentDirOffset(file.handle());
  page.format.width = file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  page.format.height = file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  page.format.samples = file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  page.format.bits = file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  const auto sample_format = file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_VOID);
  if (sample_format != SAMPLEFORMAT_VOID) page.format.sample_format = sample_format;
  page.is_auxiliary =
      (file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
  page.description = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  return page;
}

/// Reads bytes that libtiff has no call for. Returns whether all were there.
inline bool read_bytes(const tiff_file& file, std::uint64_t offset, void* into, std::size_t count) {
  thandle_t source = TIFFClientdata(file.handle());
  const auto wanted = static_cast<tmsize_t>(count);
  return TIFFGetSeekProc(file.handle())(source, offset, SEEK_SET) == offset &&
         TIFFGetReadProc(file.handle())(source, into, wanted) == wanted;
}

/// Whether the file holds the directory's link to the next. libtiff takes a link that is cut off
/// for the end of the list, which would shorten a stack unnoticed.
inline bool has_whole_link(const tiff_file& file, const tiff_page& page) {
  std::array<char, 4> header{};  // its last two bytes are the version, in either order
  if (!read_bytes(file, 0, header.data(), header.size())) return false;
  const bool big = header[2] + header[3] == TIFF_VERSION_BIG;
  const bool swapped = TIFFIsByteSwapped(file.handle()) != 0;
  std::uint64_t entries = 0;
  if (big) {
    if (!read_bytes(file, page.offset, &entries, sizeof entries)) return false;
    if (swapped) TIFFSwabLong8(&entries);
  } else {
    std::uint16_t few = 0;
    if (!read_bytes(file, page.offset, &few, sizeof few)) return false;
    if (swapped) TIFFSwabShort(&few);
    entries = few;
  }
  return page.offset + (big ? 16 + (20 * entries) : 6 + (12 * entries)) <= file.bytes();
}

/// Every directory of a file that has just been opened.
inline std::vector<tiff_page> list_pages(tiff_file& file) {
  std::vector<tiff_page> pages{current_page(file, 0)};
  while (TIFFLastDirectory(file.handle()) == 0) {
    file.require(TIFFReadDirectory(file.handle()) != 0,
                 {"it is truncated or damaged: the list of pages breaks off, or runs in a circle, "
                  "at page ",
                  pages.size()});
    pages.push_back(current_page(file, pages.size()));
  }
  if (!has_whole_link(file, pages.back())) {
    file.refuse({"it is truncated: it ends inside the directory of page ", pages.back().index});
  }
  return pages;
}

inline void turn_to(tiff_file& file, const tiff_page& page) {
  if (TIFFCurrentDirOffset(file.handle()) == page.offset) return;
  file.require(TIFFSetSubDirectory(file.handle(), page.offset) != 0,
               {"page ", page.index, " is damaged"});
}

/// The type that holds a sample. Unsigned samples of other widths than 8 and 16 bits are widened.
inline pixel_type sample_type(const tiff_file& file, const tiff_format& format) {
  const bool is_unsigned = format.sample_format == SAMPLEFORMAT_UINT;
  const bool is_real = format.sample_format == SAMPLEFORMAT_IEEEFP;
  if (!is_unsigned && !is_real && format.sample_format != SAMPLEFORMAT_INT) {
    file.refuse({"complex pixels are not supported"});
  }
  if (is_unsigned && format.bits > 0 && format.bits < 16) {
    return format.bits <= 8 ? pixel_type::uint8 : pixel_type::uint16;
  }
  for (std::size_t type = 0; type < all_pixel_facts.size(); ++type) {
    const pixel_facts& candidate = all_pixel_facts[type];
    if (candidate.bytes * 8 == format.bits && candidate.is_real == is_real &&
        candidate.is_signed != is_unsigned) {
      return static_cast<pixel_type>(type);
    }
  }
  file.refuse({format.bits, "-bit ", is_real ? "float" : "integer", " pixels are not supported"});
}

}  // namespace clespan::detail
