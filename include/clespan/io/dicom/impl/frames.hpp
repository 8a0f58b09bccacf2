#pragma once

// The frames of one DICOM file: how each is stored, and where it lies.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/io/dicom/impl/elements.hpp>
#include <clespan/io/impl/geometry.hpp>
#include <clespan/io/impl/samples.hpp>

namespace clespan::detail {

enum class dicom_packing : std::uint8_t { none, runs, jpeg, jpeg_ls, jpeg_2000 };

/// What all frames of a file share.
struct dicom_file {
  std::filesystem::path path;
  std::string series_id{};
  std::string syntax{};
  dicom_packing packing = dicom_packing::none;
  dims extents{};  // rows, columns and samples
  bool is_planar = false;
  std::string colours{};
  bool is_movie = false;
  std::optional<double> z_step{};  // for frames without positions
};

struct dicom_frame {
  std::shared_ptr<const dicom_file> file{};
  sample_coding coding{};
  std::vector<byte_range> bytes{};
  std::vector<double> position{};     // (x, y, z), if it is given
  std::vector<double> orientation{};  // along a row and down a column, likewise
  std::vector<double> spacing{};      // (y, x), likewise
  std::exception_ptr problem{};       // if it only stands for a file that cannot be read

  [[nodiscard]] vector3 place() const { return {position[0], position[1], position[2]}; }
  [[nodiscard]] vector3 across() const { return {orientation[0], orientation[1], orientation[2]}; }
  [[nodiscard]] vector3 down() const { return {orientation[3], orientation[4], orientation[5]}; }
  [[nodiscard]] vector3 normal() const {
    const vector3 product = cross(across(), down());
    return scaled(product, 1 / length_of(product));
  }
  [[nodiscard]] bool is_placed() const {
    return !position.empty() && !orientation.empty() && std::isfinite(length_of(normal()));
  }
};

class dicom_contents {
 public:
  explicit dicom_contents(const std::filesystem::path& path)
      : file_(path), found_(std::move(dicom_parser(file_).elements())) {
    series_id = words(dicom_tag::series_id);
    const bool is_directory = words(dicom_tag::stored_class) == "1.2.840.10008.1.3.10";
    if (!found_.pixel_tag &&
        (found_.common.contains(dicom_tag::rows) || (series_id.empty() && !is_directory))) {
      file_.refuse({"it is truncated: it has no pixel data"});
    }
  }

  /// None if the file is no image, such as a report or a directory.
  [[nodiscard]] std::vector<dicom_frame> frames() const {
    std::vector<dicom_frame> frames;
    if (!found_.pixel_tag) return frames;
    const auto shared = std::make_shared<const dicom_file>(describe());
    const sample_coding coding = coding_of();
    for (std::vector<byte_range>& bytes : split_frames(*shared, coding.bytes())) {
      frames.push_back({shared, coding, std::move(bytes)});
    }
    if (!found_.frames.empty() && found_.frames.size() != frames.size()) {
      file_.refuse({"it is inconsistent: it describes ", found_.frames.size(), " frames, but has ",
                    frames.size()});
    }
    const std::vector<double> offsets = numbers(dicom_tag::frame_offsets, frames.size());
    for (std::size_t index = 0; index < frames.size(); ++index) {
      place(frames[index], index, offsets.empty() ? 0 : offsets[index] - offsets[0]);
    }
    if (frames.size() > 1 && found_.frames.empty() && offsets.empty()) {
      // The position is the first frame's, and places the others only if they follow its normal.
      const bool is_followed = real_in(words(dicom_tag::spacing_between_slices)).value_or(0) > 0;
      for (std::size_t index = is_followed ? 1 : 0; index < frames.size(); ++index)
        frames[index].position.clear();
    }
    return frames;
  }

  std::string series_id;

 private:
  /// A frame's own value comes first.
  [[nodiscard]] std::string_view words(dicom_tag tag, std::size_t frame = SIZE_MAX) const {
    const bool has_own = frame < found_.frames.size() && found_.frames[frame].contains(tag);
    const dicom_values& values = has_own ? found_.frames[frame] : found_.common;
    const auto entry = values.find(tag);
    return entry == values.end() ? std::string_view() : trimmed(entry->second);
  }

  /// Exactly `count`, or none if there are none.
  [[nodiscard]] std::vector<double> numbers(dicom_tag tag, std::size_t count,
                                            std::size_t frame = SIZE_MAX) const {
    std::vector<double> found;
    for (const std::string_view word : words_in(words(tag, frame), "\\ ")) {
      found.push_back(real_in(word).value_or(HUGE_VAL));
    }
    const auto is_finite = [](double value) { return std::isfinite(value); };
    if (!found.empty() &&
        (found.size() != count || !std::all_of(found.begin(), found.end(), is_finite))) {
      file_.refuse(
          {"it is damaged: ", in_quotes(words(tag, frame)), " should be ", count, " numbers"});
    }
    return found;
  }

  [[nodiscard]] unsigned short_at(dicom_tag tag, unsigned absent = 0) const {
    const auto entry = found_.common.find(tag);
    if (entry == found_.common.end() || entry->second.size() < 2) return absent;
    return binary_fields{entry->second, found_.order}.get<std::uint16_t>(0);
  }

  [[nodiscard]] dicom_packing packing() const {
    if (!found_.is_encapsulated) return dicom_packing::none;
    constexpr std::string_view stem = "1.2.840.10008.1.2.";
    const std::string kind =
        found_.syntax.starts_with(stem) ? found_.syntax.substr(stem.size()) : "";
    if (kind == "5") return dicom_packing::runs;
    if (kind == "4.50" || kind == "4.51" || kind == "4.57" || kind == "4.70")
      return dicom_packing::jpeg;
    if (kind == "4.80" || kind == "4.81") return dicom_packing::jpeg_ls;
    if (kind == "4.90" || kind == "4.91") return dicom_packing::jpeg_2000;
    file_.refuse(
        {"its codec, the transfer syntax ", in_quotes(found_.syntax), ", is not supported"});
  }

  [[nodiscard]] dicom_file describe() const {
    using enum dicom_tag;
    dicom_file own{file_.path(),
                   this->series_id,
                   found_.syntax,
                   packing(),
                   {short_at(rows), short_at(columns), short_at(samples, 1)},
                   short_at(planar) == 1,
                   std::string(words(colours)),
                   !words(frame_time).empty() || !words(frame_time_vector).empty()};
    if (dense_bytes(own.extents, 1) == 0)
      file_.refuse({"it is damaged: it has no rows or columns"});
    const bool is_subsampled = own.colours.find("_42") != std::string::npos;
    if (own.extents[2] != 1 &&
        (own.extents[2] != 3 || (is_subsampled && own.packing != dicom_packing::jpeg))) {
      file_.refuse({"its colours, ", in_quotes(own.colours), ", are not supported"});
    }
    if (!words(modality_table).empty())
      file_.refuse({"its values go through a table, which is not supported"});
    if (const auto step = real_in(words(spacing_between_slices))) own.z_step = std::abs(*step);
    return own;
  }

  [[nodiscard]] sample_coding coding_of() const {
    if (found_.pixel_tag != dicom_tag::pixels) {
      if (found_.is_encapsulated) file_.refuse({"it is damaged: its real pixels are in fragments"});
      return {
          found_.pixel_tag == dicom_tag::float_pixels ? pixel_type::float32 : pixel_type::float64,
          found_.order};
    }
    const unsigned allocated = short_at(dicom_tag::bits_allocated);
    const unsigned bits = short_at(dicom_tag::bits_stored, allocated);
    if (short_at(dicom_tag::high_bit) >= bits && bits > 0) {
      file_.refuse(
          {"it is ambiguous: its high bit is not the highest of its ", bits, " stored bits"});
    }
    const bool is_swapped = allocated == 8 && found_.has_words && found_.order == std::endian::big;
    if ((allocated != 8 && allocated != 16 && allocated != 32) || bits == 0 || bits > allocated ||
        is_swapped) {
      file_.refuse({"its pixels, of ", bits, " bits in ", allocated, ", are not supported"});
    }
    const int type =
        (2 * std::countr_zero(allocated / 8)) + (short_at(dicom_tag::is_signed) == 1 ? 0 : 1);
    return {.stored = static_cast<pixel_type>(type),
            .order = found_.is_encapsulated ? std::endian::native : found_.order,
            .bits = bits};
  }

  [[nodiscard]] std::vector<std::vector<byte_range>> split_frames(const dicom_file& own,
                                                                  std::size_t pixel_bytes) const {
    const std::string_view stated = words(dicom_tag::frames);
    const std::optional<std::size_t> given = stated.empty() ? 1 : whole_in<std::size_t>(stated);
    if (!given) file_.refuse({"it is damaged: its number of frames is ", in_quotes(stated)});
    const std::size_t count = (std::max)(*given, std::size_t{1});
    const std::size_t bytes = dense_bytes(own.extents, pixel_bytes);
    std::vector<std::vector<byte_range>> split;
    if (!found_.is_encapsulated) {
      const auto [start, length] = found_.pixels.front();
      if (const std::uint64_t needed = capped_product(bytes, count);
          length < needed || length - needed >= bytes + 2) {
        file_.refuse({length < needed ? "it is truncated: its pixel data is too short"
                                      : "it is inconsistent: its pixel data is too long",
                      ", with ", length, " bytes where ", needed, " are needed"});
      }
      for (std::size_t frame = 0; frame < count; ++frame)
        split.push_back({{start + (frame * bytes), bytes}});
      return split;
    }
    for (const byte_range& fragment : found_.pixels) {
      const std::string mark =
          file_.bytes_at(fragment.offset, std::min<std::uint64_t>(fragment.length, 2));
      const bool starts = found_.pixels.size() == count ||
                          (count > 1 && (mark == "\xFF\xD8" || mark == "\xFF\x4F"));
      if (starts || split.empty()) split.emplace_back();
      split.back().push_back(fragment);
    }
    if (split.size() != count) {
      file_.refuse(
          {"it is truncated or damaged: it has ", split.size(), " of its ", count, " frames"});
    }
    return split;
  }

  void place(dicom_frame& frame, std::size_t index, double along_normal) const {
    using enum dicom_tag;
    frame.position = numbers(position, 3, index);
    frame.orientation = numbers(orientation, 6, index);
    frame.spacing = numbers(
        words(pixel_spacing, index).empty() ? imager_pixel_spacing : pixel_spacing, 2, index);
    for (const double value : numbers(slope, 1, index)) frame.coding.slope = value == 0 ? 1 : value;
    for (const double value : numbers(intercept, 1, index)) frame.coding.intercept = value;
    for (std::size_t axis = 0; frame.is_placed() && axis < 3; ++axis) {
      frame.position[axis] += along_normal * frame.normal().at(axis);
    }
  }

  byte_file file_;
  dicom_elements found_;
};

}  // namespace clespan::detail
