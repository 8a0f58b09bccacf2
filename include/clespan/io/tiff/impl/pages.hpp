#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <clespan/base/pixel.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/io/tiff/impl/directory.hpp>

namespace clespan::detail {

/// What the pages of one image must have in common.
struct tiff_format {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint16_t samples = 1;
  std::uint16_t bits = 1;
  std::uint16_t sample_format = SAMPLEFORMAT_UINT;

  friend auto operator<=>(const tiff_format&, const tiff_format&) = default;

  [[nodiscard]] std::uint64_t area() const { return std::uint64_t{width} * height; }
  [[nodiscard]] bool has_pixels_like(const tiff_format& other) const {
    return samples == other.samples && bits == other.bits && sample_format == other.sample_format;
  }
  [[nodiscard]] std::string words() const {
    return text({width, " x ", height, " pixels with ", samples, " x ", bits, " bits",
                 sample_format == SAMPLEFORMAT_IEEEFP ? " (float)" : "",
                 sample_format == SAMPLEFORMAT_INT ? " (signed)" : ""});
  }
};

/// One directory of a file.
struct tiff_page {
  std::size_t file = 0;  // among the tiff_files
  std::size_t index = 0;
  std::uint64_t offset = 0;
  tiff_format format;
  bool planar = false;        // each sample has a plane of its own
  bool rgb = false;           // the first three samples are colours
  bool is_auxiliary = false;  // marked as a thumbnail, a pyramid level or a transparency mask
  /// What survey_page() found, which spares turning to the page again.
  struct survey {
    std::uint64_t offset = 0;       // of the directory that it holds for
    std::uint64_t least_bytes = 0;  // that its pixels take in the file
    std::uint64_t plain_start = 0;  // of the pixels, if they lie there row after row
  } surveyed{};

  [[nodiscard]] bool is_surveyed() const { return surveyed.offset == offset; }
};

using tiff_pages = std::vector<tiff_page>;

/// The file that was asked for, which is number 0, and those that it names. Only one of the others
/// is open at a time, since there may be thousands.
class tiff_files {
 public:
  explicit tiff_files(std::shared_ptr<const byte_file> first,
                      std::vector<std::filesystem::path> others = {})
      : first_(std::move(first)), others_(std::move(others)) {}

  [[nodiscard]] const std::vector<std::filesystem::path>& others() const { return others_; }
  [[nodiscard]] tiff_file& first() { return first_; }

  std::size_t add(const std::filesystem::path& path) {
    others_.push_back(std::filesystem::absolute(path));
    return others_.size();
  }

  /// Valid until the next call.
  tiff_file& at(std::size_t number) {
    if (number == 0) return first_;
    if (!open_ || open_number_ != number) open_.emplace(others_.at(number - 1));
    open_number_ = number;
    return *open_;
  }

 private:
  tiff_file first_;
  std::vector<std::filesystem::path> others_;
  std::optional<tiff_file> open_;
  std::size_t open_number_ = 0;
};

inline tiff_page current_page(const tiff_file& file, std::size_t number, std::size_t index) {
  if (file.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1) {
    file.refuse({"pages that are volumes (the ImageDepth tag) are not supported"});
  }
  tiff_page page;
  page.file = number;
  page.index = index;
  page.offset = TIFFCurrentDirOffset(file.handle());
  page.format.width = file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  page.format.height = file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  page.format.samples = file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  page.format.bits = file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  if (page.format.area() == 0 || page.format.samples == 0) {
    file.refuse({"it is damaged: page ", index, " has no pixels"});
  }
  const auto sample_format = file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_VOID);
  if (sample_format != SAMPLEFORMAT_VOID) page.format.sample_format = sample_format;
  page.planar = page.format.samples > 1 &&
                file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const auto colours = file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
  page.rgb =
      page.format.samples >= 3 && (colours == PHOTOMETRIC_RGB || colours == PHOTOMETRIC_YCBCR);
  page.is_auxiliary =
      (file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
  return page;
}

/// Makes `page` the one that libtiff answers for.
inline void turn_to(tiff_file& file, const tiff_page& page) {
  if (TIFFCurrentDirOffset(file.handle()) == page.offset) return;
  [[maybe_unused]] const tiff_listener listener = file.listen();
  file.require(TIFFSetSubDirectory(file.handle(), page.offset) != 0,
               {"it is truncated or damaged: page ", page.index, " cannot be read"});
}

/// The type that holds a sample. Half floats, and unsigned samples of odd widths, are widened.
inline pixel_type sample_type(const tiff_file& file, const tiff_format& format) {
  const bool is_unsigned = format.sample_format == SAMPLEFORMAT_UINT;
  const bool is_real = format.sample_format == SAMPLEFORMAT_IEEEFP;
  if (!is_unsigned && !is_real && format.sample_format != SAMPLEFORMAT_INT) {
    file.refuse({"complex pixels are not supported"});
  }
  if (is_unsigned && format.bits > 0 && format.bits < 16) {
    return format.bits <= 8 ? pixel_type::uint8 : pixel_type::uint16;
  }
  if (is_real && format.bits == 16) return pixel_type::float32;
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
