#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <clespan/base/function_ref.hpp>
#include <clespan/base/host_array.hpp>
#include <clespan/io/impl/block_cache.hpp>
#include <clespan/io/impl/stored_box.hpp>
#include <clespan/io/impl/strided.hpp>
#include <clespan/io/tiff/impl/patch.hpp>
#include <clespan/io/tiff/impl/series.hpp>

namespace clespan::detail {

/// The indices of a stored axis that a box takes, and how far apart they lie in the box.
struct tiff_span {
  std::size_t first = 0;
  std::size_t count = 1;
  std::size_t box_step = 0;

  [[nodiscard]] std::size_t end() const { return first + count; }
};

/// The part of a page that a box takes, and the position of its first pixel there.
struct tiff_window {
  tiff_span rows;
  tiff_span columns;
  tiff_span samples;
  std::size_t position = 0;
};

/// The type in which a series' pixels are handed over.
inline pixel_type decoded_type(const tiff_file& file, const tiff_series& series) {
  if (series.value_offset == 0 || series.format().bits != 16) {
    return sample_type(file, series.format());
  }
  return series.value_offset == INT16_MIN ? pixel_type::int16 : pixel_type::int32;
}

/// Decodes the pages of a series block by block, through scratch memory that it keeps.
class tiff_decoder {
 public:
  /// For one thread. It shares the open file and the cache with the others.
  tiff_decoder(tiff_files& files, const tiff_series& series, block_cache& cache)
      : files_(files.first().stored(), files.others()),
        series_(&series),
        type_(decoded_type(files.first(), series)),
        cache_(&cache) {}

  /// Reads only the blocks that the window touches. It must have pixels.
  void decode(std::uint64_t page_number, const tiff_window& window, std::byte* box_pixels) {
    const tiff_page& page = series_->pages[series_->one_directory ? 0 : page_number];
    file_ = &files_.at(page.file);
    page_ = &page;
    page_number_ = page_number;
    if (read_in_place(page, window, box_pixels)) return;
    [[maybe_unused]] const tiff_listener listener = file_->listen();
    blocks_ = prepare_page(*file_, page);
    // Each part lies in one block.
    for (tiff_window part = window; part.samples.first < window.samples.end();
         part.samples.first = part.samples.end()) {
      if (page.planar) part.samples.count = 1;
      for (part.rows.first = window.rows.first; part.rows.first < window.rows.end();
           part.rows.first = part.rows.end()) {
        part.rows.count = count_in_block(part.rows.first, window.rows.end(), blocks_.height);
        // One strip may hold a whole page of any size.
        if (blocks_.has_plain_rows()) part.rows.count = (std::min)(part.rows.count, rows_at_once());
        for (part.columns.first = window.columns.first; part.columns.first < window.columns.end();
             part.columns.first = part.columns.end()) {
          part.columns.count =
              count_in_block(part.columns.first, window.columns.end(), blocks_.width);
          part.position = window.position + distance(window.samples, part.samples) +
                          distance(window.rows, part.rows) + distance(window.columns, part.columns);
          hand_over(read_rows(part), part, box_pixels);
        }
      }
    }
  }

 private:
  static constexpr std::size_t bytes_at_once = std::size_t{1} << 18U;

  static std::size_t count_in_block(std::size_t first, std::size_t end, std::size_t block) {
    return (std::min)(end - first, block - (first % block));
  }

  static std::size_t distance(const tiff_span& whole, const tiff_span& part) {
    return (part.first - whole.first) * whole.box_step;
  }

  [[nodiscard]] std::size_t rows_at_once() const {
    return divide_up(bytes_at_once, blocks_.row_bytes);
  }

  void require(bool decoded) {
    file_->require(decoded,
                   {"it is truncated or damaged: page ", page_number_, " cannot be decoded"});
  }

  /// Pixels that lie in the file as they will in the box need neither libtiff nor a copy.
  bool read_in_place(const tiff_page& page, const tiff_window& window, std::byte* box_pixels) {
    const tiff_format& format = series_->format();
    const std::size_t bytes = facts(type_).bytes;
    const dims extents{window.rows.count, window.columns.count};
    if (!page.is_surveyed() || page.surveyed.plain_start == 0 || format.bits != 8 * bytes ||
        series_->value_offset != 0 ||
        !lie_alike(extents, {window.rows.box_step, window.columns.box_step}, {extents[1], 1})) {
      return false;
    }
    stored_array plane{{format.height, format.width}, bytes, page.surveyed.plain_start};
    if (series_->one_directory) plane.offset += page_number_ * format.area() * bytes;
    std::byte* pixels = box_pixels + (window.position * bytes);
    plane.read(*file_->stored(), {{window.rows.first, window.columns.first}, extents}, pixels);
    reorder_bytes(pixels, extents[0] * extents[1], bytes,
                  TIFFIsBigEndian(file_->handle()) != 0 ? std::endian::big : std::endian::little);
    return true;
  }

  /// The block's whole rows that the part touches.
  const std::uint8_t* read_rows(const tiff_window& part) {
    const tiff_format& format = series_->format();
    const std::size_t plane = part.samples.first / blocks_.samples;
    const auto block = static_cast<std::uint32_t>(
        (plane * blocks_.per_plane) + (part.rows.first / blocks_.height * blocks_.across) +
        (part.columns.first / blocks_.width));
    const std::size_t above = part.rows.first % blocks_.height;
    if (blocks_.has_plain_rows()) return read_plain_rows(block, above, part.rows.count);

    const std::size_t top = part.rows.first - above;
    const std::size_t left = part.columns.first - (part.columns.first % blocks_.width);
    const std::size_t rows = count_in_block(top, format.height, blocks_.height);
    const std::size_t columns = count_in_block(left, format.width, blocks_.width);
    const std::size_t bytes = (blocks_.tiled ? blocks_.height : rows) * blocks_.row_bytes;
    const auto decode_whole = [&](void* into) {
      const auto read = blocks_.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
      const auto wanted = static_cast<tmsize_t>(bytes);
      require(read(file_->handle(), block, into, wanted) == wanted);
    };
    if (part.rows.count == rows && part.columns.count == columns) {
      block_.resize({bytes});
      decode_whole(block_.data());
      return block_.data();
    }
    const auto decode_in_pieces = [&](block_cache::piece_taker take) {
      if (!blocks_.tiled && bytes > bytes_at_once) return decode_strip(plane, top, rows, take);
      block_.resize({bytes});
      decode_whole(block_.data());
      return take(block_.data(), bytes);
    };
    const std::size_t count = part.rows.count * blocks_.row_bytes;
    cached_ = cache_->bytes({{page_number_, block},
                             bytes,
                             above * blocks_.row_bytes,
                             count,
                             divide_up(count, columns) * part.columns.count,
                             decode_whole,
                             decode_in_pieces});
    return cached_.get();
  }

  const std::uint8_t* read_plain_rows(std::uint32_t block, std::size_t above, std::size_t rows) {
    block_.resize({rows * blocks_.row_bytes});
    stored_.resize(block_.shape());
    const auto bytes = static_cast<tmsize_t>(block_.size());
    std::uint64_t start = TIFFGetStrileOffset(file_->handle(), block) + (above * blocks_.row_bytes);
    if (series_->one_directory) start += page_number_ * plain_bytes(series_->format(), blocks_);
    require(file_->stored()->read_some(start, stored_.data(), stored_.size()) == stored_.size() &&
            TIFFReadFromUserBuffer(file_->handle(), block, stored_.data(), bytes, block_.data(),
                                   bytes) != 0);
    return block_.data();
  }

  /// Some rows at a time, so that a huge strip is never in memory unpacked.
  bool decode_strip(std::size_t plane, std::size_t top, std::size_t rows,
                    block_cache::piece_taker take) {
    // After decoding a strip whole, libtiff takes itself to be at its first row, but is at its end.
    // Reading the directory again makes it start anew.
    require(TIFFSetSubDirectory(file_->handle(), page_->offset) != 0);
    prepare_page(*file_, *page_);
    for (std::size_t done = 0; done < rows;) {
      const std::size_t count = (std::min)(rows - done, rows_at_once());
      block_.resize({count * blocks_.row_bytes});
      for (std::size_t y = 0; y < count; ++y, ++done) {
        require(TIFFReadScanline(file_->handle(), block_.data() + (y * blocks_.row_bytes),
                                 static_cast<std::uint32_t>(top + done),
                                 static_cast<std::uint16_t>(plane)) == 1);
      }
      if (!take(block_.data(), block_.size())) return false;
    }
    return true;
  }

  void hand_over(const std::uint8_t* rows, const tiff_window& part, std::byte* box_pixels) {
    for (std::size_t y = 0; y < part.rows.count; y += rows_at_once()) {
      for (std::size_t sample = 0; sample < part.samples.count; ++sample) {
        tiff_patch patch{
            (std::min)(rows_at_once(), part.rows.count - y),
            part.columns.count,
            nullptr,
            0,
            blocks_.samples,
            part.position + (y * part.rows.box_step) + (sample * part.samples.box_step),
            part.rows.box_step,
            part.columns.box_step};
        point_at_samples(patch, rows + (y * blocks_.row_bytes),
                         (part.columns.first % blocks_.width * blocks_.samples) +
                             ((part.samples.first + sample) % blocks_.samples));
        store_patch(patch, facts(type_).bytes, box_pixels);
      }
    }
  }

  /// Lets the patch show the samples from the `first` of each row, in their decoded_type().
  void point_at_samples(tiff_patch& patch, const std::uint8_t* rows, std::size_t first) {
    const tiff_format& format = series_->format();
    const auto widen = [&](auto zero, const auto& sample_at) {
      using wide = decltype(zero);
      widened_.resize({patch.rows * patch.columns * sizeof(wide)});
      auto* next = reinterpret_cast<wide*>(widened_.data());
      for (std::size_t y = 0; y < patch.rows; ++y) {
        for (std::size_t x = 0; x < patch.columns; ++x) {
          *next++ = static_cast<wide>(
              sample_at(rows + (y * blocks_.row_bytes), first + (x * blocks_.samples)));
        }
      }
      patch.pixels = widened_.data();
      patch.row_step = patch.columns;
      patch.column_step = 1;
    };
    const auto word = [](const std::uint8_t* row, std::size_t index) {
      std::uint16_t value = 0;
      std::memcpy(&value, row + (2 * index), 2);
      return value;
    };
    const auto packed = [&](auto... at) { return packed_sample(at..., format.bits); };
    const auto shifted = [&](auto... at) { return word(at...) + series_->value_offset; };
    if (format.bits % 8 != 0) {
      format.bits < 8 ? widen(std::uint8_t{}, packed) : widen(std::uint16_t{}, packed);
    } else if (format.bits == 16 && series_->value_offset != 0) {
      type_ == pixel_type::int16 ? widen(std::int16_t{}, shifted) : widen(std::int32_t{}, shifted);
    } else if (format.bits == 16 && type_ == pixel_type::float32) {
      widen(float{}, [&](auto... at) { return float_of_half(word(at...)); });
    } else {
      patch.pixels = rows + (first * facts(type_).bytes);
      patch.row_step = blocks_.width * blocks_.samples;
    }
  }

  tiff_files files_;
  const tiff_series* series_;
  pixel_type type_;
  block_cache* cache_;
  // Of the page in hand.
  tiff_file* file_ = nullptr;
  const tiff_page* page_ = nullptr;
  tiff_blocks blocks_;
  std::uint64_t page_number_ = 0;

  block_cache::held_bytes cached_;
  host_array<std::uint8_t, 1> stored_;
  host_array<std::uint8_t, 1> block_;
  host_array<std::uint8_t, 1> widened_;
};

}  // namespace clespan::detail
