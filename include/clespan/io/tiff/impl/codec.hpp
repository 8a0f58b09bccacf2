#pragma once

// libtiff's codecs for single strips, by way of a file in memory.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <utility>

#include <clespan/io/impl/image_writer.hpp>
#include <clespan/io/tiff/impl/handle.hpp>

namespace clespan::detail {

struct strip_format {
  std::uint32_t width;
  std::uint32_t height;
  std::uint16_t bits;
  std::uint16_t compression;
  bool has_differences = false;
};

class strip_in_memory final : tiff_stream {
 public:
  explicit strip_in_memory(const strip_format& format) : format_(format) {}

  /// Empty if that fails.
  std::string encode(const void* pixels, std::size_t count, int effort) {
    [[maybe_unused]] const tiff_listener listener(complaint_);
    const handle file = start();
    // It would change the pixels only to swap their bytes or take differences.
    if (!file || TIFFSetField(file.get(), TIFFTAG_ZIPQUALITY, effort) == 0 ||
        TIFFWriteEncodedStrip(file.get(), 0, const_cast<void*>(pixels),
                              static_cast<tmsize_t>(count)) < 0) {
      return {};
    }
    return bytes_.substr(TIFFGetStrileOffset(file.get(), 0), TIFFGetStrileByteCount(file.get(), 0));
  }

  bool decode(std::string packed, void* pixels, std::size_t count) {
    [[maybe_unused]] const tiff_listener listener(complaint_);
    handle file = start();
    const auto length = static_cast<tmsize_t>(packed.size());
    if (!file || TIFFWriteRawStrip(file.get(), 0, packed.data(), length) != length) return false;
    file.reset();
    file.reset(open_quietly(*this, "rmc", complaint_));
    const auto wanted = static_cast<tmsize_t>(count);
    return file && TIFFReadEncodedStrip(file.get(), 0, pixels, wanted) == wanted;
  }

 private:
  using handle = std::unique_ptr<TIFF, void (*)(TIFF*)>;

  handle start() {
    handle file(open_quietly(*this, "w8l", complaint_), TIFFClose);
    if (!file) return file;
    TIFFSetField(file.get(), TIFFTAG_IMAGEWIDTH, format_.width);
    TIFFSetField(file.get(), TIFFTAG_IMAGELENGTH, format_.height);
    TIFFSetField(file.get(), TIFFTAG_ROWSPERSTRIP, format_.height);
    TIFFSetField(file.get(), TIFFTAG_BITSPERSAMPLE, format_.bits);
    TIFFSetField(file.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(file.get(), TIFFTAG_COMPRESSION, format_.compression);
    if (format_.has_differences) TIFFSetField(file.get(), TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    return file;
  }

  std::size_t read_at(std::uint64_t offset, void* into, std::size_t count) noexcept override {
    return offset > bytes_.size() ? 0 : bytes_.copy(static_cast<char*>(into), count, offset);
  }

  bool write_at(std::uint64_t offset, const void* bytes, std::size_t count) noexcept override {
    try {
      if (offset > bytes_.size()) bytes_.resize(offset);
      bytes_.replace(offset, count, static_cast<const char*>(bytes), count);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  [[nodiscard]] std::uint64_t length() const noexcept override { return bytes_.size(); }

  strip_format format_;
  tiff_complaint complaint_;
  std::string bytes_;
};

inline std::string deflate_strip(const image_plan& plan, const void* pixels, std::size_t count) {
  std::string packed =
      strip_in_memory({static_cast<std::uint32_t>(count), 1, 8, COMPRESSION_ADOBE_DEFLATE})
          .encode(pixels, count, deflate_effort);
  if (packed.empty()) plan.refuse({"libtiff could not deflate a strip"});
  return packed;
}

}  // namespace clespan::detail
