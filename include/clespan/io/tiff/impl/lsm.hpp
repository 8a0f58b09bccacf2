#pragma once

// Zeiss LSM. It looks like TIFF, but breaks too many of its rules for libtiff to open it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/io/impl/array_reader.hpp>
#include <clespan/io/impl/stored_box.hpp>
#include <clespan/io/tiff/impl/blocks.hpp>
#include <clespan/io/tiff/impl/codec.hpp>

namespace clespan::detail {

inline constexpr std::uint32_t lsm_info_tag = 34412;

inline std::uint32_t first_lsm_directory(const byte_file& file) {
  return binary_fields{file.head(8)}.get<std::uint32_t>(4);
}

/// A program that saves the pixels anew may keep the tag, but describes them in its own way.
inline bool is_lsm(const byte_file& file) {
  if (file.head(4) != std::string_view("II*\0", 4)) return false;
  try {
    const tiff_directory first(file, first_lsm_directory(file));
    if (first.find(lsm_info_tag) == nullptr) return false;
    const std::vector<std::string> texts = first.descriptions();
    return std::none_of(texts.begin(), texts.end(), [](const std::string& words) {
      return words.starts_with("ImageJ=") || words.find("<OME") != std::string::npos;
    });
  } catch (const io_error&) {
    return false;  // libtiff will say what is wrong
  }
}

class lsm_reader : public array_reader {
 public:
  lsm_reader(std::shared_ptr<const byte_file> file, const image_read_options& options)
      : array_reader(file->path()), file_(std::move(file)) {
    const tiff_directory first(*file_, first_lsm_directory(*file_));
    const tiff_directory::entry& tag = *first.find(lsm_info_tag);
    binary_fields facts{first.bytes_at(tag.offset, (std::min)(tag.count, std::uint64_t{512}))};
    facts.bytes.resize(std::min<std::size_t>(facts.bytes.size(), facts.get<std::uint32_t>(4)));
    const stored_axes axes = axes_in(facts);
    extents_ = extents_of(axes);
    info.series = capped_product((std::max)(1U, facts.get<std::uint32_t>(264)),
                                 (std::max)(1U, facts.get<std::uint32_t>(268)));
    set_axes(axes, options);
    read_format(first);
    find_strips(options.series);
    if (format_.compression != COMPRESSION_NONE) set_block({1, 1, 1, extents_[3], extents_[4]});
  }

 private:
  /// Time, slices, channels, rows and columns. A scan along a line has z or time for its rows.
  [[nodiscard]] stored_axes axes_in(const binary_fields& facts) const {
    const auto spatial = [&](char name, std::size_t index) {
      const double step = facts.get<double>(40, index) * 1e6;
      stored_axis axis{name, facts.get<std::uint32_t>(8, index), {}, std::string(micrometre)};
      if (step > 1e-9 && (name != 'Z' || axis.extent > 1)) axis.step = step;
      return axis;
    };
    stored_axes axes{{'T', (std::max)(1U, facts.get<std::uint32_t>(24))},
                     spatial('Z', 2),
                     {'C', facts.get<std::uint32_t>(20)},
                     spatial('Y', 1),
                     spatial('X', 0)};
    const auto scan = facts.get<std::uint16_t>(88);
    if (scan > 10) refuse({"its scan type ", scan, " is not supported"});
    if (scan != 0 && scan != 3 && scan != 6 && scan != 7) {
      axes[3] = {'Y', 1};
      std::swap(axes[3], axes[scan == 2 || scan == 5 || scan == 10 ? 0 : 1]);
    }
    return axes;
  }

  void read_format(const tiff_directory& first) {
    if (first.number(TIFFTAG_IMAGELENGTH) != extents_[3] ||
        first.number(TIFFTAG_IMAGEWIDTH) != extents_[4]) {
      refuse({"it is damaged: its pages do not have the size that its LSM header gives"});
    }
    const auto is_depth = [](std::uint64_t bits) { return bits == 8 || bits == 16 || bits == 32; };
    const auto bits_of = [&](std::size_t channel) {
      const std::uint64_t one = first.number(TIFFTAG_BITSPERSAMPLE, 0);
      const std::uint64_t other = first.number(TIFFTAG_BITSPERSAMPLE, 1);
      // Old files put even two values behind an offset.
      if (extents_[2] == 2 && !(is_depth(one) && is_depth(other))) {
        return first.number_at(one + (other << 16U) + (2 * channel), 2);
      }
      const std::uint64_t own = first.number(TIFFTAG_BITSPERSAMPLE, channel);
      return own == 0 ? one : own;
    };
    const std::uint64_t bits = bits_of(chosen().origin[2]);
    if (!is_depth(bits)) refuse({bits, "-bit pixels are not supported"});
    info.type = bits == 8    ? pixel_type::uint8
                : bits == 16 ? pixel_type::uint16
                             : pixel_type::float32;
    const std::uint64_t compression = std::max<std::uint64_t>(1, first.number(TIFFTAG_COMPRESSION));
    if (compression != COMPRESSION_NONE && compression != COMPRESSION_LZW) {
      refuse({"compression scheme ", compression, " is not supported in LSM files"});
    }
    format_ = {static_cast<std::uint32_t>(extents_[4]), static_cast<std::uint32_t>(extents_[3]),
               static_cast<std::uint16_t>(bits), static_cast<std::uint16_t>(compression),
               first.number(TIFFTAG_PREDICTOR) == PREDICTOR_HORIZONTAL};
  }

  /// The offset of each channel's strip, in all pages but the thumbnails.
  [[nodiscard]] std::vector<std::uint64_t> listed_strips() const {
    std::vector<std::uint64_t> strips;
    std::uint64_t directories = 0;
    for (std::uint64_t offset = first_lsm_directory(*file_); offset != 0;) {
      if (++directories + strips.size() > file_->size() / 4) {
        refuse({"it is damaged: its list of pages runs in a circle"});
      }
      const tiff_directory page(*file_, offset);
      offset = page.number_at(offset + 2 + (12 * page.number_at(offset, 2)), 4);
      if ((page.number(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) continue;
      const tiff_directory::entry* list = page.find(TIFFTAG_STRIPOFFSETS);
      if (list == nullptr || list->count != extents_[2] || list->count > file_->size() ||
          list->value_bytes != 4) {
        refuse({"it is damaged: a page does not have one strip for each channel"});
      }
      for (std::size_t channel = 0; channel < extents_[2]; ++channel) {
        strips.push_back(page.number(TIFFTAG_STRIPOFFSETS, channel));
      }
    }
    return strips;
  }

  void find_strips(std::size_t series) {
    std::vector<std::uint64_t> all = listed_strips();
    const std::size_t at_once = extents_[1] * extents_[2];
    const std::size_t in_series = extents_[0] * at_once;
    if (all.size() != capped_product(in_series, info.series)) {
      refuse({"it is truncated or damaged: its LSM header needs ",
              capped_product(in_series / extents_[2], info.series), " pages, but it has ",
              all.size() / extents_[2]});
    }
    // Offsets wrap at 4 GiB. They rise as the scan went, through all positions at each time point.
    std::uint64_t last = 0;
    for (std::size_t turn = 0; file_->size() > UINT32_MAX && turn < all.size(); ++turn) {
      const std::size_t stack = turn / at_once;
      std::uint64_t& offset = all[(stack % info.series * in_series) +
                                  (stack / info.series * at_once) + (turn % at_once)];
      offset += last & ~std::uint64_t{UINT32_MAX};
      if (offset < last) offset += std::uint64_t{1} << 32U;
      last = offset;
    }
    const auto own = all.begin() + static_cast<std::ptrdiff_t>(series * in_series);
    strips_.assign(own, own + static_cast<std::ptrdiff_t>(in_series));
    std::sort(all.begin(), all.end());
    starts_ = std::move(all);
    const std::size_t least = plane_bytes() / greatest_expansion(format_.compression);
    for (std::size_t strip = 0; strip < in_series; ++strip) {
      const std::size_t channel = strip % extents_[2] - chosen().origin[2];
      const bool is_needed = channel < chosen().extents[2];
      if (strips_[strip] == 0 || room_at(strips_[strip]) < (is_needed ? least + (least == 0) : 1)) {
        refuse(
            {"it is truncated or damaged: pixels of page ", strip / extents_[2], " are missing"});
      }
    }
  }

  [[nodiscard]] std::size_t plane_bytes() const {
    return extents_[3] * extents_[4] * facts(info.type).bytes;
  }

  /// A compressed strip's stated length is that of its pixels, so the next strip must tell its end.
  [[nodiscard]] std::uint64_t room_at(std::uint64_t start) const {
    const auto next = std::upper_bound(starts_.begin(), starts_.end(), start);
    const std::uint64_t end = (std::min)(next == starts_.end() ? UINT64_MAX : *next, file_->size());
    return end - (std::min)(start, end);
  }

  void read_stored(const box& part, const strided_pixels& into) override {
    const std::size_t bytes = facts(info.type).bytes;
    const dims plane{1, 1, 1, extents_[3], extents_[4]};
    for_each_cell(part, plane, [&](const dims& place, const box& cell) {
      const std::size_t strip = number_in({extents_[0], extents_[1], extents_[2], 1, 1}, place);
      const std::uint64_t start = strips_[strip];
      if (format_.compression != COMPRESSION_NONE) {
        take_from_block(strip, cell, dense_steps(plane, bytes), part, into, [&](void* pixels) {
          const std::uint64_t length =
              (std::min)(room_at(start), 2 * std::uint64_t{plane_bytes()} + 64);
          if (!strip_in_memory(format_).decode(file_->bytes_at(start, length), pixels,
                                               plane_bytes())) {
            refuse(
                {"it is truncated or damaged: page ", strip / extents_[2], " cannot be decoded"});
          }
        });
        return;
      }
      const box shared = overlap_of(cell, part);
      fill_densely(shared, shared, into.at(part, shared), [&](std::byte* pixels) {
        stored_array{plane, bytes, start}.read(*file_, seen_from(cell, shared), pixels);
        reorder_bytes(pixels, shared.size(), bytes, std::endian::little);
      });
    });
  }

  std::shared_ptr<const byte_file> file_;
  dims extents_;
  strip_format format_{};
  std::vector<std::uint64_t> strips_;  // of the chosen series
  std::vector<std::uint64_t> starts_;  // of all strips, in order
};

}  // namespace clespan::detail
