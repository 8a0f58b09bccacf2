#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <clespan/base/function_ref.hpp>
#include <clespan/base/impl/open_draft.hpp>
#include <clespan/base/impl/size_limit.hpp>
#include <clespan/io/impl/ordered_pixels.hpp>
#include <clespan/io/tiff/impl/codec.hpp>
#include <clespan/io/tiff/impl/describe.hpp>
#include <clespan/io/tiff/impl/file.hpp>
#include <clespan/tiles/regions.hpp>

namespace clespan::detail {

/// A draft that can take the place of the plan's file. Without compression the pixels of all pages
/// lie in a row before the directories, as ImageJ and tifffile expect.
class tiff_writer {
 public:
  explicit tiff_writer(const tiff_plan& plan)
      : plan_(&plan),
        metadata_(plan),
        strip_rows_(std::clamp<std::size_t>(strip_bytes / plan.row_bytes(), 1, plan.extent('Y'))),
        page_strips_(divide_up(plan.extent('Y'), strip_rows_)),
        draft_(std::make_shared<open_draft>(plan.path)),
        file_({draft_, &draft_->file}, plan.is_big()) {}

  /// Puts bytes at an offset among the uncompressed pixels. Several threads may do so at once.
  void store(std::uint64_t offset, const void* bytes, std::size_t count) const {
    draft_->file.write(first_pixel + offset, bytes, count);
  }

  void load(std::uint64_t offset, void* bytes, std::size_t count) const {
    draft_->file.read(first_pixel + offset, bytes, count);
  }

  /// Ends a file whose uncompressed pixels have all been stored.
  void commit_stored() {
    [[maybe_unused]] const tiff_listener listener = file_.listen();
    TIFF* handle = file_.handle();
    if (draft_->file.size_now() != first_pixel + plan_->pixel_bytes()) {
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
      for (std::size_t strip = 0; strip < page_strips_; ++strip) {
        offsets[strip] = first_pixel + start_of((page * page_strips_) + strip);
        lengths[strip] = length_of((page * page_strips_) + strip);
      }
      check(TIFFWriteDirectory(handle) != 0);
    }
    commit();
  }

  /// Gives `use` the `count` bytes at an offset among the uncompressed pixels.
  using pixel_giver = function_ref<void(std::size_t offset, std::size_t count,
                                        function_ref<void(const std::byte*)> use)>;

  /// Writes the whole file, on all cores.
  void commit_given(pixel_giver give) {
    const std::size_t strips = plan_->pages() * page_strips_;
    const std::size_t at_once =
        divide_up(encoded_piece_bytes(plan_->pixel_bytes()), strip_rows_ * plan_->row_bytes());
    const bool is_plain = plan_->compression == image_compression::none;
    const auto encode = [&](std::size_t group, in_turn in_order) {
      const std::size_t first = group * at_once;
      const std::size_t end = (std::min)(first + at_once, strips);
      const std::size_t bytes = start_of(end) - start_of(first);
      give(start_of(first), bytes, [&](const std::byte* pixels) {
        if (is_plain) {
          in_order([&] { store(start_of(first), pixels, bytes); });
          return;
        }
        std::vector<std::string> packed;
        for (std::size_t strip = first; strip < end; pixels += length_of(strip++)) {
          packed.push_back(deflate_strip(*plan_, pixels, length_of(strip)));
        }
        in_order([&] {
          for (std::size_t strip = first; strip < end; ++strip)
            append(strip, packed[strip - first]);
        });
      });
    };
    encode_in_order(divide_up(strips, at_once), at_once * strip_rows_ * plan_->row_bytes(), encode);
    is_plain ? commit_stored() : commit();
  }

 private:
  static constexpr std::size_t strip_bytes = std::size_t{1} << 18U;
  static constexpr std::uint64_t first_pixel = 16;  // after either kind of header

  /// Among the uncompressed pixels. Strips are counted through all pages.
  [[nodiscard]] std::uint64_t start_of(std::size_t strip) const {
    return (std::uint64_t{strip / page_strips_} * plan_->page_bytes()) +
           (strip % page_strips_ * strip_rows_ * plan_->row_bytes());
  }

  [[nodiscard]] std::size_t length_of(std::size_t strip) const {
    return start_of(strip + 1) - start_of(strip);
  }

  void append(std::size_t strip, std::string& packed) {
    [[maybe_unused]] const tiff_listener listener = file_.listen();
    const auto in_page = static_cast<std::uint32_t>(strip % page_strips_);
    if (in_page == 0) set_tags(strip / page_strips_);
    errno = 0;
    check(TIFFWriteRawStrip(file_.handle(), in_page, packed.data(),
                            static_cast<tmsize_t>(packed.size())) >= 0);
    if (in_page + 1 == page_strips_) check(TIFFWriteDirectory(file_.handle()) != 0);
  }

  void commit() {
    file_.close();
    draft_->commit();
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
  std::size_t page_strips_;
  std::shared_ptr<open_draft> draft_;
  tiff_file file_;
};

inline void write_tiff_volume(const image_plan& image, const volume_ref& volume) {
  const tiff_plan plan(image);
  const size_limit_as_error guard;
  ordered_pixels pixels(plan, volume, "TZCYXS");
  tiff_writer(plan).commit_given([&](std::size_t offset, std::size_t count, auto use) {
    pixels.with_range(offset / volume.pixel_bytes(), count / volume.pixel_bytes(),
                      std::endian::native, use);
  });
}

}  // namespace clespan::detail
