#pragma once

// Makes TIFF files with libtiff alone, sharing no code with the reader under test.

#include <tiffio.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/support.hpp"

namespace maker {

/// One page, and how to store it.
struct page {
  std::uint32_t height = 7;
  std::uint32_t width = 9;
  std::uint32_t samples = 1;
  std::uint32_t bits = 16;
  int sample_format = SAMPLEFORMAT_UINT;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int compression = COMPRESSION_NONE;
  int predictor = PREDICTOR_NONE;
  bool planar = false;
  std::uint32_t strip_rows = 3;
  std::uint32_t tile_height = 0;  ///< 0 for strips.
  std::uint32_t tile_width = 0;
  std::string description{};
  std::function<void(TIFF*)> more_tags{};
  std::vector<std::uint64_t> values{};  ///< The bits of each sample, in (y, x, sample) order.
};

/// `like`, with the samples of each pixel counting up from `mark`.
inline page marked(std::uint64_t mark, page like = {}) {
  like.values.resize(std::size_t{like.height} * like.width * like.samples);
  for (std::size_t at = 0; at < like.values.size(); ++at) {
    like.values[at] = mark + (at % like.samples);
  }
  return like;
}

/// Pages marked 0, 10, 20 and so on, the first with a description.
inline std::vector<page> stack(std::size_t count, const std::string& description = {},
                               const page& like = {}) {
  std::vector<page> pages;
  pages.reserve(count);
  for (std::size_t index = 0; index < count; ++index) pages.push_back(marked(10 * index, like));
  pages.front().description = description;
  return pages;
}

inline void put_sample(std::uint8_t* row, std::size_t index, unsigned bits, std::uint64_t value) {
  const auto put = [&](auto sample) {
    std::memcpy(row + (index * sizeof sample), &sample, sizeof sample);
  };
  if (bits == 16) {
    put(static_cast<std::uint16_t>(value));
  } else if (bits == 32) {
    put(static_cast<std::uint32_t>(value));
  } else if (bits == 64) {
    put(value);
  } else {
    for (unsigned bit = 0; bit < bits; ++bit) {
      const std::size_t at = (index * bits) + bit;
      row[at / 8] |= static_cast<std::uint8_t>(((value >> (bits - 1 - bit)) & 1U) << (7 - at % 8));
    }
  }
}

inline void set_tags(TIFF* file, const page& of) {
  TIFFSetField(file, TIFFTAG_IMAGELENGTH, of.height);
  TIFFSetField(file, TIFFTAG_IMAGEWIDTH, of.width);
  TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, of.samples);
  TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, of.bits);
  TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, of.sample_format);
  TIFFSetField(file, TIFFTAG_PHOTOMETRIC, of.photometric);
  TIFFSetField(file, TIFFTAG_PLANARCONFIG, of.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField(file, TIFFTAG_COMPRESSION, of.compression);
  if (of.predictor != PREDICTOR_NONE) TIFFSetField(file, TIFFTAG_PREDICTOR, of.predictor);
  if (of.tile_width > 0) {
    TIFFSetField(file, TIFFTAG_TILELENGTH, of.tile_height);
    TIFFSetField(file, TIFFTAG_TILEWIDTH, of.tile_width);
  } else {
    TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, of.strip_rows);
  }
  if (!of.description.empty()) TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, of.description.c_str());
  if (of.more_tags) of.more_tags(file);
}

inline void write_pixels(TIFF* file, const page& of) {
  const bool tiled = of.tile_width > 0;
  const std::size_t height = tiled ? of.tile_height : of.strip_rows;
  const std::size_t width = tiled ? of.tile_width : of.width;
  const std::size_t together = of.planar ? 1 : of.samples;
  const std::size_t row_bytes = ((width * together * of.bits) + 7) / 8;
  const auto write = tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  std::uint32_t index = 0;
  for (std::size_t first = 0; first < of.samples; first += together) {
    for (std::size_t top = 0; top < of.height; top += height) {
      for (std::size_t left = 0; left < of.width; left += width) {
        const std::size_t rows = std::min(height, of.height - top);
        std::vector<std::uint8_t> block((tiled ? height : rows) * row_bytes);
        for (std::size_t y = 0; y < rows; ++y) {
          const std::size_t start = ((((top + y) * of.width) + left) * of.samples) + first;
          for (std::size_t at = 0; at < std::min(width, of.width - left) * together; ++at) {
            put_sample(&block[y * row_bytes], at, of.bits,
                       of.values[start + (at * of.samples / together)]);
          }
        }
        REQUIRE(write(file, index++, block.data(), static_cast<tmsize_t>(block.size())) > 0);
      }
    }
  }
}

/// `mode` is libtiff's: "wb" is big-endian, "wl" little-endian, and an 8 makes a BigTIFF.
inline void save(const std::filesystem::path& path, const std::vector<page>& pages,
                 const std::string& mode = "w") {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.string().c_str(), mode.c_str()),
                                                    TIFFClose);
  REQUIRE(file != nullptr);
  for (const page& each : pages) {
    set_tags(file.get(), each);
    write_pixels(file.get(), each);
    REQUIRE(TIFFWriteDirectory(file.get()) != 0);
  }
}

/// A tag of one number, for files that libtiff would not write.
struct entry {
  std::uint16_t tag;
  std::uint32_t value;
};

/// A big-endian file laid out as ImageJ does: one directory, its description, then the pixels.
/// `changes` replace or add tags.
inline std::string bare_file(const std::string& description, const std::string& pixels,
                             const std::vector<entry>& changes = {}, std::uint32_t next = 0) {
  constexpr std::uint32_t description_at = 200;
  constexpr std::uint32_t pixels_at = 400;
  std::vector<entry> entries{{TIFFTAG_IMAGEWIDTH, 3},
                             {TIFFTAG_IMAGELENGTH, 2},
                             {TIFFTAG_BITSPERSAMPLE, 16},
                             {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                             {TIFFTAG_IMAGEDESCRIPTION, description_at},
                             {TIFFTAG_STRIPOFFSETS, pixels_at},
                             {TIFFTAG_STRIPBYTECOUNTS, 12}};
  for (const entry& change : changes) {
    std::erase_if(entries, [&](const entry& old) { return old.tag == change.tag; });
    entries.push_back(change);
  }
  std::sort(entries.begin(), entries.end(), [](entry a, entry b) { return a.tag < b.tag; });
  std::string bytes = "MM";
  const auto put = [&](std::size_t value, unsigned size) {
    while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  };
  put(42, 2);
  put(8, 4);
  put(entries.size(), 2);
  for (const entry& each : entries) {
    const bool words = each.tag == TIFFTAG_IMAGEDESCRIPTION;
    put(each.tag, 2);
    put(words ? TIFF_ASCII : TIFF_LONG, 2);
    put(words ? pixels_at - description_at : 1, 4);
    put(each.value, 4);
  }
  put(next, 4);
  bytes.resize(description_at);
  bytes += description;
  bytes.resize(pixels_at);
  return bytes + pixels;
}

/// An OME description around the given Pixels elements.
inline std::string ome(const std::vector<std::string>& images) {
  std::string xml =
      R"(<?xml version="1.0" encoding="UTF-8"?><!-- SizeZ="99" -->)"
      R"(<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" UUID="urn:uuid:1">)";
  for (const std::string& pixels : images) xml += "<Image>" + pixels + "</Image>";
  return xml + "</OME>";
}

/// The Pixels element for pages of the default size.
inline std::string ome_pixels(const std::string& order, std::size_t slices, std::size_t channels,
                              std::size_t times, const std::string& inside = "<TiffData/>") {
  return "<Pixels PhysicalSizeZ='7' DimensionOrder='" + order + "' SizeX='9' SizeY='7' SizeZ='" +
         std::to_string(slices) + "' SizeC='" + std::to_string(channels) + "' SizeT='" +
         std::to_string(times) + "'>" + inside + "</Pixels>";
}

}  // namespace maker
