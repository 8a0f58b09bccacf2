#pragma once

#include <png.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csetjmp>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include <clespan/base/impl/open_draft.hpp>
#include <clespan/base/impl/size_limit.hpp>
#include <clespan/io/flat/impl/pack.hpp>
#include <clespan/io/flat/impl/reader.hpp>
#include <clespan/io/impl/retyped.hpp>

namespace clespan::detail {

/// libpng's state for one file. It prints nothing.
class png_session {
 public:
  png_session(const byte_file& file, bool writes)
      : file_(&file),
        writes_(writes),
        png_((writes ? png_create_write_struct : png_create_read_struct)(
            PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) {
      destroy();
      throw std::bad_alloc();
    }
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    if (writes) {
      png_set_write_fn(png_, this, move_bytes, [](png_structp) {});
    } else {
      png_set_read_fn(png_, this, move_bytes);
    }
  }

  png_session(const png_session&) = delete;
  png_session(png_session&&) = delete;
  png_session& operator=(const png_session&) = delete;
  png_session& operator=(png_session&&) = delete;
  ~png_session() { destroy(); }

  /// Throws io_error if libpng fails. It then jumps out of `calls`, which must own nothing.
  void run(function_ref<void(png_structp, png_infop)> calls) {
    if (survives(calls)) return;
    if (write_error_ != 0) fail_file("write", file_->path(), write_error_);
    fail<io_error>({"cannot ", writes_ ? "write '" : "read '", file_->path().string(),
                    "': ", writes_ ? "" : "it is truncated or damaged ",
                    "(libpng: ", complaint_.data(), ")"});
  }

 private:
  bool survives(function_ref<void(png_structp, png_infop)> calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    calls(png_, info_);
    return true;
  }

  static void on_error(png_structp png, png_const_charp words) {
    auto& complaint = static_cast<png_session*>(png_get_error_ptr(png))->complaint_;
    static_cast<void>(std::snprintf(complaint.data(), complaint.size(), "%s", words));
    png_longjmp(png, 1);
  }

  static void move_bytes(png_structp png, png_bytep bytes, std::size_t count) {
    auto& own = *static_cast<png_session*>(png_get_io_ptr(png));
    const bool moved = own.writes_
                           ? own.file_->try_write(own.offset_, bytes, count)
                           : own.ahead_.read_some(*own.file_, own.offset_, bytes, count) == count;
    if (!moved && own.writes_) own.write_error_ = errno;
    if (!moved) png_error(png, "the file ends too soon");
    own.offset_ += count;
  }

  void destroy() noexcept {
    writes_ ? png_destroy_write_struct(&png_, &info_)
            : png_destroy_read_struct(&png_, &info_, nullptr);
  }

  const byte_file* file_;
  bool writes_;
  std::array<char, 200> complaint_{};
  png_structp png_;
  png_infop info_;
  std::uint64_t offset_ = 0;
  int write_error_ = 0;
  read_ahead ahead_;
};

/// The stored samples, row after row. Those of fewer than 8 bits get a byte each.
class png_stream : public byte_stream {
 public:
  explicit png_stream(std::shared_ptr<const byte_file> file)
      : file_(std::move(file)), session_(*file_, false) {
    session_.run([&](png_structp png, png_infop info) {
      png_read_info(png, info);
      extents = {png_get_image_height(png, info), png_get_image_width(png, info),
                 png_get_channels(png, info)};
      bits = png_get_bit_depth(png, info);
      read_steps(png, info);
    });
    refuse_animation();
  }

  std::size_t read(std::byte* into, std::size_t count) override {
    std::size_t done = 0;
    while (done < count && (used_ < held_.size() || decode_more())) {
      const std::size_t length = (std::min)(count - done, held_.size() - used_);
      std::memcpy(into + done, held_.data() + used_, length);
      used_ += length;
      done += length;
    }
    return done;
  }

  std::array<std::size_t, 3> extents{};  // rows, columns and samples
  std::size_t bits = 8;
  std::array<double, 2> steps{};  // (y, x), in metres

 private:
  /// libpng would give the first frame for the whole. It has checked the chunks before the pixels.
  void refuse_animation() const {
    for (std::uint64_t at = 8;;) {
      const binary_fields chunk{file_->bytes_at(at, 12), std::endian::big};
      const std::string_view name = chunk.text_at(4, 4);
      if (name == "IDAT") return;
      if (const auto frames = chunk.get<std::uint32_t>(8); name == "acTL" && frames > 1) {
        file_->refuse({"it is an animation of ", frames, " frames, which is not supported"});
      }
      at += std::uint64_t{12} + chunk.get<std::uint32_t>(0);
    }
  }

  void read_steps(png_structp png, png_infop info) {
    int unit = 0;
    png_charp across = nullptr;
    png_charp down = nullptr;
    if (png_get_sCAL_s(png, info, &unit, &across, &down) != 0 && unit == PNG_SCALE_METER) {
      steps = {described_number(down).value_or(0), described_number(across).value_or(0)};
    } else if (constexpr png_uint_32 finest_print = 94'488;  // 2400 to the inch
               png_get_x_pixels_per_meter(png, info) > finest_print) {
      steps = {1.0 / png_get_y_pixels_per_meter(png, info),
               1.0 / png_get_x_pixels_per_meter(png, info)};
    }
  }

  /// One row, or all of an interlaced picture.
  bool decode_more() {
    if (rows_done_ == extents[0]) return false;
    if (rows_done_ == 0) {
      session_.run([&](png_structp png, png_infop info) {
        png_set_packing(png);
        passes_ = png_set_interlace_handling(png);
        png_read_update_info(png, info);
      });
    }
    const std::size_t rows = passes_ > 1 ? extents[0] : 1;
    const std::size_t row_bytes = extents[1] * extents[2] * divide_up(bits, 8);
    held_.resize({rows * row_bytes});
    rows_done_ += rows;
    used_ = 0;
    session_.run([&](png_structp png, png_infop) {
      for (int pass = 0; pass < passes_; ++pass) {
        for (std::size_t row = 0; row < rows; ++row) {
          png_read_row(png, held_.data() + (row * row_bytes), nullptr);
        }
      }
      if (rows_done_ == extents[0]) png_read_end(png, nullptr);
    });
    return true;
  }

  std::shared_ptr<const byte_file> file_;
  png_session session_;
  int passes_ = 1;
  std::size_t rows_done_ = 0;
  host_array<std::uint8_t, 1> held_;
  std::size_t used_ = 0;
};

inline std::shared_ptr<image_reader> open_png(const std::filesystem::path& path,
                                              const image_read_options& options) {
  flat_image image;
  image.file = std::make_shared<const byte_file>(path);
  const png_stream header(image.file);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    image.axes.push_back({"YX"[axis], header.extents.at(axis), header.steps.at(axis) * 1e6,
                          std::string(micrometre)});
  }
  if (header.extents[2] > 1) image.axes.push_back({'S', header.extents[2]});
  image.coding = {header.bits == 16 ? pixel_type::uint16 : pixel_type::uint8, std::endian::big};
  image.stream = [file = image.file] { return std::make_unique<png_stream>(file); };
  image.greatest_expansion = 1032 * divide_up(8, header.bits);
  return std::make_shared<flat_reader>(path, image, options);
}

inline void check_png(const image_plan& plan) {
  if (plan.compression == image_compression::zstd || plan.compression == image_compression::blosc) {
    plan.refuse<argument_error>({"the .compression of a PNG file is none or deflate"});
  }
  if (plan.extent('T') * plan.extent('Z') * plan.extent('C') > 1 ||
      (std::max)(plan.extent('Y'), plan.extent('X')) > PNG_UINT_31_MAX / 16) {
    plan.refuse<shape_error>({"PNG holds one picture, grey or with its colours on axis S, but not ",
                              plan.extents, " with axes ", plan.axes});
  }
}

/// On all cores, which libpng would not use. Each row is stored as its difference from the last.
inline void add_png_rows(const image_plan& plan, ordered_pixels pixels, packed_output& stream) {
  const std::size_t height = plan.extent('Y');
  const std::size_t row = pixels.size() / height;
  const std::size_t row_bytes = row * pixels.pixel_bytes();
  const std::size_t at_once = divide_up(encoded_piece_bytes(height * row_bytes), row_bytes);
  encode_in_order(
      divide_up(height, at_once), at_once * row_bytes, [&](std::size_t band, in_turn in_order) {
        const std::size_t rows = (std::min)(at_once, height - (band * at_once));
        std::vector<std::uint8_t> filtered(rows * (1 + row_bytes));
        pixels.with_range(band * at_once * row, rows * row, std::endian::big,
                          [&](const std::byte* range) {
                            const auto* line = reinterpret_cast<const std::uint8_t*>(range);
                            std::copy_n(line, row_bytes, &filtered[1]);
                            for (std::size_t y = 1; y < rows; ++y, line += row_bytes) {
                              std::uint8_t* own = &filtered[y * (1 + row_bytes)];
                              *own = PNG_FILTER_VALUE_UP;
                              std::transform(line + row_bytes, line + (2 * row_bytes), line,
                                             own + 1, std::minus<std::uint8_t>());
                            }
                          });
        stream.add(filtered.data(), filtered.size(), in_order,
                   plan.compression == image_compression::none ? 0 : deflate_effort);
      });
}

inline void write_png(const image_plan& plan, const volume_ref& given) {
  check_png(plan);
  const volume_ref volume =
      retyped(plan, given, plan.type == pixel_type::uint8 ? plan.type : pixel_type::uint16, "PNG");
  const double metres = picometres_in(plan.calibration.unit) / 1e12;
  const bool has_scale = plan.calibration.known[1] && plan.calibration.known[2] && metres > 0;
  const std::string down = text({plan.calibration.steps[1] * metres});
  const std::string across = text({plan.calibration.steps[2] * metres});
  const size_limit_as_error guard;
  open_draft draft(plan.path);
  png_session session(draft.file, true);
  session.run([&](png_structp png, png_infop info) {
    const int colours = plan.extent('S') == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA;
    png_set_IHDR(png, info, static_cast<png_uint_32>(plan.extent('X')),
                 static_cast<png_uint_32>(plan.extent('Y')),
                 static_cast<int>(8 * volume.pixel_bytes()),
                 plan.has('S') ? colours : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (has_scale) png_set_sCAL_s(png, info, PNG_SCALE_METER, across.c_str(), down.c_str());
    png_write_info(png, info);
  });
  const auto add_chunk = [&](const char* name, std::string_view bytes) {
    session.run([&](png_structp png, png_infop) {
      png_write_chunk(png, reinterpret_cast<png_const_bytep>(name),
                      reinterpret_cast<png_const_bytep>(bytes.data()), bytes.size());
    });
  };
  packed_output stream(framing::zlib, [&](std::string_view bytes) { add_chunk("IDAT", bytes); });
  add_png_rows(plan, {plan, volume, "TZCYXS"}, stream);
  stream.finish();
  add_chunk("IEND", {});
  draft.commit();
}

}  // namespace clespan::detail
