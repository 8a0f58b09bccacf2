#pragma once

// What each format offers for reading.

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <utility>

#include <clespan/base/error.hpp>
#include <clespan/base/impl/byte_file.hpp>
#include <clespan/io/impl/calibration.hpp>
#include <clespan/io/options.hpp>
#include <clespan/tiles/box.hpp>

namespace clespan::detail {

inline void require_index(const std::filesystem::path& path, std::string_view name,
                          std::size_t index, std::size_t count) {
  if (index < count) return;
  refuse_to_read<argument_error>(path,
                                 {"there is no ", name, " ", index, "; the last is ", count - 1});
}

/// Where the pixels of a box go. Those of one row follow each other.
struct pixel_window {
  std::byte* first;
  std::size_t plane_bytes;
  std::size_t row_bytes;

  [[nodiscard]] std::byte* row(std::size_t z, std::size_t y) const {
    return first + (z * plane_bytes) + (y * row_bytes);
  }
};

/// The channel, time point, series and level of an open file that the options chose.
class image_reader {
 public:
  explicit image_reader(std::filesystem::path file) : path(std::move(file)) { info.files = {path}; }
  image_reader(const image_reader&) = delete;
  image_reader(image_reader&&) = delete;
  image_reader& operator=(const image_reader&) = delete;
  image_reader& operator=(image_reader&&) = delete;
  virtual ~image_reader() = default;

  /// Decodes a (z, y, x) box that has pixels and lies inside, as `info.type`. Several threads call
  /// it at once, each for whole blocks where it can; it starts no threads itself.
  virtual void read(const box& part, const pixel_window& into) = 0;

  template <class Error = io_error>
  [[noreturn]] void refuse(text_pieces cause) const {
    refuse_to_read<Error>(path, cause);
  }

  std::filesystem::path path;
  image_info info;
  dims block{1, 1, 1};     // the least that is decoded at once
  std::size_t spread = 1;  // the pixels that a block holds for each one that is taken
  bool in_order = false;   // one stream: a single thread reads it, from its start to its end

 protected:
  void set_spacing(const image_calibration& found) {
    if (found.known == image_calibration().known) return;
    info.spacing = found.steps;
    info.unit = found.unit;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!found.known.at(axis)) info.spacing = info.spacing.with_unknown(axis);
    }
  }

  /// Throws argument_error unless `info` has the part that the options name.
  void require_part(const image_read_options& options) const {
    require_index(path, "series", options.series, info.series);
    require_index(path, "level", options.level, info.levels);
    require_index(path, "channel", options.channel, info.channels);
    require_index(path, "time point", options.time, info.time_points);
  }
};

}  // namespace clespan::detail
