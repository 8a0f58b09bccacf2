#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>

#include <clespan/base/function_ref.hpp>
#include <clespan/base/host_array.hpp>
#include <clespan/base/impl/size_limit.hpp>
#include <clespan/io/tiff/impl/describe.hpp>
#include <clespan/io/tiff/impl/file.hpp>
#include <clespan/tiles/regions.hpp>

namespace clespan::detail {

/// A draft that can take the place of the plan's file. Without compression the pixels of all pages
/// lie in a row before the directories, as ImageJ and tifffile expect.
class tiff_writer {
 public:
  using strip_filler =
      function_ref<void(std::size_t page, std::size_t top, std::size_t rows, void* strip)>;

  explicit tiff_writer(const tiff_plan& plan)
      : plan_(&plan),
        metadata_(plan),
        strip_rows_(std::clamp<std::size_t>(strip_bytes / plan.row_bytes(), 1, plan.extent('Y'))),
        draft_(plan.path),
        file_(plan.path, draft_.path(), plan.is_big()) {}

  /// Puts bytes at an offset among the uncompressed pixels.
  void store(std::uint64_t offset, const void* bytes, std::size_t count) {
    thandle_t descriptor = TIFFClientdata(file_.handle());
    const auto wanted = static_cast<tmsize_t>(count);
    offset += first_pixel;
    errno = 0;
    check(TIFFGetSeekProc(file_.handle())(descriptor, offset, SEEK_SET) == offset &&
          TIFFGetWriteProc(file_.handle())(descriptor, const_cast<void*>(bytes), wanted) == wanted);
  }

  void load(std::uint64_t offset, void* bytes, std::size_t count) const {
    if (!file_.read_bytes(first_pixel + offset, bytes, count)) {
      file_.refuse({"its draft cannot be read back"});
    }
  }

  /// Ends a file whose uncompressed pixels have all been stored.
  void commit_stored() {
    [[maybe_unused]] const tiff_listener listener = file_.listen();
    TIFF* handle = file_.handle();
    if (TIFFGetSizeProc(handle)(TIFFClientdata(handle)) != first_pixel + plan_->pixel_bytes()) {
      file_.refuse({"boxes overlapped, and its last pixel was not given"});
    }
    for (std::size_t page = 0; page < plan_->pages(); ++page) {
      set_tags(page);
      // libtiff would put each page's strips after the directory before, so it is told their
      // places.
      std::uint64_t* offsets = nullptr;
      std::uint64_t* lengths = nullptr;
      errno = 0;
      check(TIFFWriteCheck(handle, 0, "clespan") != 0 &&
            TIFFGetField(handle, TIFFTAG_STRIPOFFSETS, &offsets) != 0 &&
            TIFFGetField(handle, TIFFTAG_STRIPBYTECOUNTS, &lengths) != 0);
      for_each_strip([&](std::uint32_t strip, std::size_t top, std::size_t rows) {
        offsets[strip] = first_pixel + offset_of(page, top);
        lengths[strip] = rows * plan_->row_bytes();
      });
      check(TIFFWriteDirectory(handle) != 0);
    }
    commit();
  }

  /// Writes the whole file from its start.
  void commit_filled(strip_filler fill) {
    [[maybe_unused]] const tiff_listener listener = file_.listen();
    const bool is_plain = plan_->compression == image_compression::none;
    host_array<std::uint8_t, 1> pixels(shape{strip_rows_ * plan_->row_bytes()});
    for (std::size_t page = 0; page < plan_->pages(); ++page) {
      if (!is_plain) set_tags(page);
      for_each_strip([&](std::uint32_t strip, std::size_t top, std::size_t rows) {
        fill(page, top, rows, pixels.data());
        const std::size_t bytes = rows * plan_->row_bytes();
        errno = 0;
        if (is_plain) {
          store(offset_of(page, top), pixels.data(), bytes);
        } else {
          check(TIFFWriteEncodedStrip(file_.handle(), strip, pixels.data(),
                                      static_cast<tmsize_t>(bytes)) >= 0);
        }
      });
      if (!is_plain) check(TIFFWriteDirectory(file_.handle()) != 0);
    }
    is_plain ? commit_stored() : commit();
  }

  [[nodiscard]] std::uint64_t offset_of(std::size_t page, std::size_t row) const {
    return (std::uint64_t{page} * plan_->page_bytes()) + (row * plan_->row_bytes());
  }

 private:
  static constexpr std::size_t strip_bytes = std::size_t{1} << 18U;
  static constexpr std::uint64_t first_pixel = 16;  // after either kind of header

  void for_each_strip(function_ref<void(std::uint32_t, std::size_t, std::size_t)> visit) const {
    const std::size_t height = plan_->extent('Y');
    for (std::size_t top = 0; top < height; top += strip_rows_) {
      visit(static_cast<std::uint32_t>(top / strip_rows_), top,
            (std::min)(strip_rows_, height - top));
    }
  }

  void commit() {
    file_.close();
    draft_.commit();
  }

  void check(bool written) {
    if (!written && errno != 0) fail_file("write", file_.path());
    file_.require(written, {"a page could not be stored"});
  }

  void set_tags(std::size_t page) {
    TIFF* handle = file_.handle();
    const auto set = [&](std::uint32_t tag, std::size_t value) {
      file_.require(TIFFSetField(handle, tag, static_cast<std::uint32_t>(value)) != 0,
                    {"tag ", tag, " cannot be ", value});
    };
    const pixel_facts& pixels = facts(plan_->type);
    const std::size_t integer_format = pixels.is_signed ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    if (page == 0) TIFFSetField(handle, TIFFTAG_IMAGEDESCRIPTION, metadata_.description.c_str());
    set(TIFFTAG_IMAGEWIDTH, plan_->extent('X'));
    set(TIFFTAG_IMAGELENGTH, plan_->extent('Y'));
    set(TIFFTAG_SAMPLESPERPIXEL, plan_->extent('S'));
    set(TIFFTAG_BITSPERSAMPLE, pixels.bytes * 8);
    set(TIFFTAG_SAMPLEFORMAT, pixels.is_real ? SAMPLEFORMAT_IEEEFP : integer_format);
    set(TIFFTAG_PHOTOMETRIC, plan_->has('S') ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    if (plan_->extent('S') == 4) {
      const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
      TIFFSetField(handle, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    }
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, strip_rows_);
    set(TIFFTAG_COMPRESSION, plan_->compression == image_compression::deflate
                                 ? COMPRESSION_ADOBE_DEFLATE
                                 : COMPRESSION_NONE);
    if (metadata_.resolution_unit != 0) {
      set(TIFFTAG_RESOLUTIONUNIT, metadata_.resolution_unit);
      TIFFSetField(handle, TIFFTAG_YRESOLUTION, metadata_.y_resolution);
      TIFFSetField(handle, TIFFTAG_XRESOLUTION, metadata_.x_resolution);
    }
  }

  const tiff_plan* plan_;
  tiff_metadata metadata_;
  std::size_t strip_rows_;
  draft_file draft_;
  tiff_file file_;  // closed before the draft is removed
};

inline void write_tiff_volume(const image_plan& image, const volume_ref& volume) {
  const tiff_plan plan(image);
  const size_limit_as_error guard;
  tiff_writer(plan).commit_filled(
      [&](std::size_t page, std::size_t top, std::size_t rows, void* strip) {
        volume.move(plan.rows_of(page, top, rows), strip);
      });
}

}  // namespace clespan::detail
