#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <clespan/array/host_pixels.hpp>
#include <clespan/base/voxel_spacing.hpp>
#include <clespan/io/tiff/calibration.hpp>
#include <clespan/io/tiff/file.hpp>

namespace clespan {

/// How pixels are packed in a written file. Neither loses anything.
enum class tiff_compression : std::uint8_t { none, deflate };

/// How to write a TIFF file.
struct tiff_write_options {
  tiff_compression compression = tiff_compression::none;
  voxel_spacing spacing{};  ///< Stored for read_tiff_info() to return.
  std::string_view unit{};  ///< Of the spacing, in UTF-8. The text is not copied.
};

namespace detail {

/// Copies `count` pixels, from the `first` in row-major order, into a strip.
using tiff_strip_filler = function_ref<void(std::size_t first, std::size_t count, void* strip)>;

/// Whether a file could pass the 4 GiB that classic TIFF can address. The margins cover pixels that
/// grow when compressed, the lists of strips, and a directory for each page.
constexpr bool needs_big_tiff(std::uint64_t pixel_bytes, std::uint64_t pages) {
  return pixel_bytes + (pixel_bytes / 128) + (pages * 512) > UINT32_MAX;
}

/// All that is known of a file before its pixels.
struct tiff_plan {
  tiff_plan(const std::filesystem::path& path, pixel_type pixels, const dims& extents,
            const tiff_write_options& options)
      : type(pixels),
        compression(options.compression),
        depth(extents.size() == 3 ? extents.front() : 1),
        height(extents[extents.size() - 2]),
        width(extents.back()),
        bytes(dense_bytes(extents, facts(type).bytes)) {
    const std::string failure = text({"cannot write '", path.string(), "'"});
    if (bytes == 0 || height > UINT32_MAX || width > UINT32_MAX) {
      fail<shape_error>({failure, ": TIFF cannot hold the shape ", extents});
    }
    // tifffile's kind of description. ImageJ's would promise it pages with no gaps between them.
    description =
        extents.size() == 3
            ? text({R"({"shape": [)", depth, ", ", height, ", ", width, R"(], "axes": "ZYX")"})
            : text({R"({"shape": [)", height, ", ", width, R"(], "axes": "YX")"});
    if (options.spacing != voxel_spacing() || !options.unit.empty()) {
      std::array<double, 3> steps = checked_spacing(failure, options.spacing, extents.size());
      if (extents.size() == 2) steps = {1, steps[0], steps[1]};
      calibrate(failure, steps, options.unit);
    }
    description += '}';
  }

  pixel_type type;
  tiff_compression compression;
  std::size_t depth;
  std::size_t height;
  std::size_t width;
  std::size_t bytes;
  std::string description;
  // The resolution tags, for programs that do not know the description. Left out if the unit is 0.
  std::uint16_t resolution_unit = 0;
  double y_resolution = 0;
  double x_resolution = 0;

 private:
  void calibrate(std::string_view failure, const std::array<double, 3>& steps,
                 std::string_view unit) {
    try {
      description +=
          text({R"(, "spacing_zyx": [)", steps[0], ", ", steps[1], ", ", steps[2], R"(], "unit": )",
                nlohmann::json(std::string(unit)).dump(-1, ' ', true)});
    } catch (const nlohmann::json::type_error&) {
      fail<argument_error>({failure, ": the unit is not UTF-8 text"});
    }
    const double per_centimetre = picometres_in("cm") / picometres_in(unit);
    const bool is_metric = !std::isnan(per_centimetre);
    y_resolution = (is_metric ? per_centimetre : 1) / steps[1];
    x_resolution = (is_metric ? per_centimetre : 1) / steps[2];
    const auto fits_a_fraction = [](double value) { return value > 1e-9 && value < 4e9; };
    if (fits_a_fraction(y_resolution) && fits_a_fraction(x_resolution)) {
      resolution_unit = is_metric ? RESUNIT_CENTIMETER : RESUNIT_NONE;
    }
  }
};

/// Appends the pages of a plan to a draft, one after another.
class tiff_writer {
 public:
  tiff_writer(const std::filesystem::path& path, const std::filesystem::path& draft, tiff_plan plan)
      : plan_(std::move(plan)),
        row_bytes_(plan_.width * facts(plan_.type).bytes),
        strip_rows_(std::clamp<std::size_t>(strip_bytes / row_bytes_, 1, plan_.height)),
        strip_(shape{strip_rows_ * row_bytes_}),
        file_(path, draft, needs_big_tiff(plan_.bytes, plan_.depth)) {}

  [[nodiscard]] const tiff_file& file() const { return file_; }

  /// Returns where the page's first strip is. The others follow it with no gaps.
  std::uint64_t append_page(tiff_strip_filler fill) {
    [[maybe_unused]] const tiff_listener listener = file_.listen();
    set_tags();
    for (std::size_t top = 0; top < plan_.height; top += strip_rows_) {
      const std::size_t rows = (std::min)(strip_rows_, plan_.height - top);
      fill(((pages_ * plan_.height) + top) * plan_.width, rows * plan_.width, strip_.data());
      errno = 0;
      check(TIFFWriteEncodedStrip(file_.handle(), static_cast<std::uint32_t>(top / strip_rows_),
                                  strip_.data(), static_cast<tmsize_t>(rows * row_bytes_)) >= 0);
    }
    const std::uint64_t start = TIFFGetStrileOffset(file_.handle(), 0);
    check(TIFFWriteDirectory(file_.handle()) != 0);
    ++pages_;
    return start;
  }

  /// Replaces bytes of an uncompressed page that has been appended.
  void overwrite(std::uint64_t offset, const void* bytes, std::size_t count) {
    thandle_t target = TIFFClientdata(file_.handle());
    const auto wanted = static_cast<tmsize_t>(count);
    errno = 0;
    check(TIFFGetSeekProc(file_.handle())(target, offset, SEEK_SET) == offset &&
          TIFFGetWriteProc(file_.handle())(target, const_cast<void*>(bytes), wanted) == wanted);
  }

 private:
  static constexpr std::size_t strip_bytes = std::size_t{1} << 18U;

  void check(bool written) {
    if (!written && errno != 0) fail_file("write", file_.path());
    file_.require(written, {"a page could not be stored"});
  }

  void set_tags() {
    const auto set = [&](std::uint32_t tag, std::size_t value) {
      file_.require(TIFFSetField(file_.handle(), tag, static_cast<std::uint32_t>(value)) != 0,
                    {"tag ", tag, " cannot be ", value});
    };
    const pixel_facts& pixels = facts(plan_.type);
    const std::size_t integer_format = pixels.is_signed ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    if (pages_ == 0) {
      TIFFSetField(file_.handle(), TIFFTAG_IMAGEDESCRIPTION, plan_.description.c_str());
    }
    set(TIFFTAG_IMAGEWIDTH, plan_.width);
    set(TIFFTAG_IMAGELENGTH, plan_.height);
    set(TIFFTAG_SAMPLESPERPIXEL, 1);
    set(TIFFTAG_BITSPERSAMPLE, pixels.bytes * 8);
    set(TIFFTAG_SAMPLEFORMAT, pixels.is_real ? SAMPLEFORMAT_IEEEFP : integer_format);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, strip_rows_);
    set(TIFFTAG_COMPRESSION, plan_.compression == tiff_compression::deflate
                                 ? COMPRESSION_ADOBE_DEFLATE
                                 : COMPRESSION_NONE);
    if (plan_.resolution_unit != 0) {
      set(TIFFTAG_RESOLUTIONUNIT, plan_.resolution_unit);
      TIFFSetField(file_.handle(), TIFFTAG_YRESOLUTION, plan_.y_resolution);
      TIFFSetField(file_.handle(), TIFFTAG_XRESOLUTION, plan_.x_resolution);
    }
  }

  tiff_plan plan_;
  std::size_t row_bytes_;
  std::size_t strip_rows_;
  host_array<std::uint8_t, 1> strip_;
  tiff_file file_;
  std::size_t pages_ = 0;
};

inline void write_pages(const std::filesystem::path& path, const tiff_plan& plan,
                        tiff_strip_filler fill) {
  replace_file(path, [&](const std::filesystem::path& draft) {
    tiff_writer writer(path, draft, plan);
    for (std::size_t z = 0; z < plan.depth; ++z) writer.append_page(fill);
  });
}

}  // namespace detail

/// Writes a host array or any mdspan of rank 2 or 3 in its own pixel type, one page for each slice.
/// A file that could pass 4 GiB is a BigTIFF.
///
/// Throws io_error, shape_error if there are no pixels, or argument_error for a wrong spacing. An
/// old file then stays as it was.
template <host_data Host>
void write_tiff(const std::filesystem::path& path, const Host& pixels,
                const tiff_write_options& options = {}) {
  const auto view = detail::as_view(pixels);
  using view_type = std::remove_const_t<decltype(view)>;
  using value = typename view_type::value_type;
  static_assert(view_type::rank() == 2 || view_type::rank() == 3,
                "clespan: a TIFF image has rank 2 or 3");
  static_assert(pixel<value>, "clespan: TIFF pixels are 8- to 64-bit integers, float or double");
  const auto fill = [&](std::size_t first, std::size_t count, void* strip) {
    detail::for_each_row(view, first, count,
                         [&](const auto& index, std::size_t length, std::size_t done) {
                           detail::move_row<detail::direction::to_device>(
                               view, index, length, static_cast<value*>(strip) + done);
                         });
  };
  const detail::dims extents = detail::dims_of(detail::shape_of(view));
  detail::write_pages(path, detail::tiff_plan(path, pixel_type_of<value>, extents, options), fill);
}

}  // namespace clespan
