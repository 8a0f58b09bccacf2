#pragma once

// The elements of a DICOM file that say what its pixels are. GDCM's own parser is of no use here:
// it ends the process on many a truncated file, and takes others for whole.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/impl/byte_file.hpp>
#include <clespan/io/impl/strided.hpp>
#include <clespan/io/impl/words.hpp>

namespace clespan::detail {

enum class dicom_tag : std::uint32_t {
  stored_class = 0x00020002,
  transfer_syntax = 0x00020010,
  spacing_between_slices = 0x00180088,
  frame_time = 0x00181063,
  frame_time_vector = 0x00181065,
  imager_pixel_spacing = 0x00181164,
  series_id = 0x0020000E,
  position = 0x00200032,
  orientation = 0x00200037,
  plane_position = 0x00209113,
  plane_orientation = 0x00209116,
  samples = 0x00280002,
  colours = 0x00280004,
  planar = 0x00280006,
  frames = 0x00280008,
  rows = 0x00280010,
  columns = 0x00280011,
  pixel_spacing = 0x00280030,
  bits_allocated = 0x00280100,
  bits_stored = 0x00280101,
  high_bit = 0x00280102,
  is_signed = 0x00280103,
  intercept = 0x00281052,
  slope = 0x00281053,
  modality_table = 0x00283000,
  pixel_measures = 0x00289110,
  value_transformation = 0x00289145,
  frame_offsets = 0x3004000C,
  shared_groups = 0x52009229,
  frame_groups = 0x52009230,
  float_pixels = 0x7FE00008,
  double_pixels = 0x7FE00009,
  pixels = 0x7FE00010,
  item = 0xFFFEE000,
  item_end = 0xFFFEE00D,
  sequence_end = 0xFFFEE0DD,
};

using dicom_values = std::map<dicom_tag, std::string>;

struct byte_range {
  std::uint64_t offset;
  std::uint64_t length;
};

struct dicom_elements {
  dicom_values common;               // with those that an enhanced file's frames share
  std::vector<dicom_values> frames;  // of an enhanced file
  std::string syntax;
  std::endian order = std::endian::little;
  std::optional<dicom_tag> pixel_tag;
  bool is_encapsulated = false;
  bool has_words = false;          // the pixels are said to be 16-bit words
  std::vector<byte_range> pixels;  // one, or else the fragments
};

class dicom_parser {
 public:
  explicit dicom_parser(const byte_file& file) : file_(&file) {
    offset_ = file.size() >= 132 && file.bytes_at(128, 4) == "DICM" ? 132 : 0;
    while (offset_ < file.size() && binary_fields{peek(2)}.get<std::uint16_t>(0) == 2) {
      take(next_element(true), found_.common, true, 0);
    }
    found_.syntax = trimmed(found_.common[dicom_tag::transfer_syntax]);
    if (found_.syntax == "1.2.840.10008.1.2.1.99") {
      file.refuse({"its transfer syntax, a deflated data set, is not supported"});
    }
    if (found_.syntax == "1.2.840.10008.1.2.2") found_.order = std::endian::big;
    // Some files do not keep to their transfer syntax, or have none.
    const std::string first = peek(6);
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    const bool is_explicit = is_capital(first[4]) && is_capital(first[5]);
    while (offset_ < file.size() && !found_.pixel_tag) {
      take(next_element(is_explicit), found_.common, is_explicit, 0);
    }
  }

  [[nodiscard]] dicom_elements& elements() { return found_; }

 private:
  static constexpr std::uint32_t open_ended = UINT32_MAX;

  struct element {
    dicom_tag tag;
    std::string type;
    std::uint32_t length;
  };

  std::string peek(std::size_t count) {
    if (!file_->holds(offset_, count)) file_->refuse_past_end();
    std::string bytes(count, '\0');
    if (ahead_.read_some(*file_, offset_, bytes.data(), count) != count) file_->refuse_past_end();
    return bytes;
  }

  binary_fields read(std::size_t count) {
    binary_fields fields{peek(count), found_.order};
    offset_ += count;
    return fields;
  }

  void skip(std::uint64_t count) {
    if (!file_->holds(offset_, count)) file_->refuse_past_end();
    offset_ += count;
  }

  element next_element(bool is_explicit) {
    const binary_fields start = read(8);
    const std::uint32_t group = start.get<std::uint16_t>(0);
    const auto tag = static_cast<dicom_tag>((group << 16U) | start.get<std::uint16_t>(2));
    if (!is_explicit || group == 0xFFFE) return {tag, "", start.get<std::uint32_t>(4)};
    const std::string type = start.bytes.substr(4, 2);
    const auto names = words_in("OB OD OF OL OV OW SQ SV UC UN UR UT UV");
    const bool is_long = std::find(names.begin(), names.end(), type) != names.end();
    return {tag, type, is_long ? read(4).get<std::uint32_t>(0) : start.get<std::uint16_t>(6)};
  }

  static bool is_pixels(dicom_tag tag) {
    return tag == dicom_tag::pixels || tag == dicom_tag::float_pixels ||
           tag == dicom_tag::double_pixels;
  }

  static bool describes_frames(dicom_tag tag) {
    using enum dicom_tag;
    return tag == shared_groups || tag == frame_groups || tag == plane_position ||
           tag == plane_orientation || tag == pixel_measures || tag == value_transformation;
  }

  static bool is_wanted(dicom_tag tag) {
    const std::uint32_t group = static_cast<std::uint32_t>(tag) >> 16U;
    return group == 0x0002 || group == 0x0018 || group == 0x0020 || group == 0x0028 ||
           tag == dicom_tag::frame_offsets;
  }

  void take(const element& own, dicom_values& values, bool is_explicit, std::size_t depth) {
    if (depth == 0 && is_pixels(own.tag)) {
      take_pixels(own);
    } else if (describes_frames(own.tag) || own.length == open_ended) {
      dicom_values ignored;
      const std::uint64_t start = offset_;
      take_items(own, describes_frames(own.tag) ? values : ignored, is_explicit && own.type != "UN",
                 depth);
      if (own.tag == dicom_tag::modality_table && offset_ > start + 8) values[own.tag] = "table";
    } else if (is_wanted(own.tag) && own.length < 1U << 20U) {
      values[own.tag] = read(own.length).bytes;
    } else {
      skip(own.length);
    }
  }

  void take_items(const element& sequence, dicom_values& values, bool is_explicit,
                  std::size_t depth) {
    if (depth > 32) file_->refuse({"it is damaged: its sequences are nested too deeply"});
    const auto end_of = [&](const element& own) {
      return own.length == open_ended ? UINT64_MAX : offset_ + own.length;
    };
    for (const std::uint64_t end = end_of(sequence); offset_ < end;) {
      const element item = next_element(false);
      if (item.tag == dicom_tag::sequence_end) return;
      if (item.tag != dicom_tag::item) file_->refuse({"it is damaged: a sequence holds no item"});
      if (!describes_frames(sequence.tag) && item.length != open_ended) {
        skip(item.length);
        continue;
      }
      const bool is_frame = depth == 0 && sequence.tag == dicom_tag::frame_groups;
      dicom_values& own = is_frame ? found_.frames.emplace_back() : values;
      for (const std::uint64_t item_end = end_of(item); offset_ < item_end;) {
        const element inner = next_element(is_explicit);
        if (inner.tag == dicom_tag::item_end) break;
        take(inner, own, is_explicit, depth + 1);
      }
    }
  }

  void take_pixels(const element& own) {
    found_.pixel_tag = own.tag;
    found_.has_words = own.type == "OW";
    found_.is_encapsulated = own.length == open_ended;
    if (!found_.is_encapsulated) {
      found_.pixels = {{offset_, (std::min)(std::uint64_t{own.length}, file_->size() - offset_)}};
      return;
    }
    skip(next_element(false).length);  // the table of offsets, which may be empty
    for (element item = next_element(false); item.tag != dicom_tag::sequence_end;
         item = next_element(false)) {
      if (item.tag != dicom_tag::item)
        file_->refuse({"it is damaged: its pixel data holds no fragment"});
      found_.pixels.push_back({offset_, item.length});
      skip(item.length);
    }
  }

  const byte_file* file_;
  read_ahead ahead_;
  std::uint64_t offset_ = 0;
  dicom_elements found_;
};

}  // namespace clespan::detail
