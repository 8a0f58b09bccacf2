#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include <clespan/io/impl/boxes.hpp>
#include <clespan/io/tiff/impl/decode.hpp>
#include <clespan/io/tiff/impl/find_series.hpp>
#include <clespan/io/tiff/impl/layout.hpp>
#include <clespan/io/tiff/options.hpp>

namespace clespan::detail {

/// An open file in which the chosen image has been found and checked.
class tiff_reader {
 public:
  /// Boxes will have `rank` axes, which are the last of z, y and x.
  tiff_reader(const std::filesystem::path& path, const tiff_read_options& options, std::size_t rank)
      : files_(path),
        series_(find_series(files_, options)),
        layout_(files_.first(), series_, options.axes),
        box_axes_(std::string_view("ZYX").substr(3 - rank)),
        channel_(options.channel),
        time_(options.time) {
    const tiff_file& file = files_.first();
    info_.levels = select_level(files_, series_, options.level);
    require_one_format(file, series_.pages);
    layout_.set_page_format(file, series_.format());
    describe();
    require_pixels(files_, series_.pages);
    if (channel_ >= info_.channels) {
      file.refuse<argument_error>(
          {"there is no channel ", channel_, "; the last is ", info_.channels - 1});
    }
    if (time_ >= info_.time_points) {
      file.refuse<argument_error>(
          {"there is no time point ", time_, "; the last is ", info_.time_points - 1});
    }
    if (rank == 2 && info_.shape[0] != 1) {
      file.refuse<shape_error>({"it has ", info_.shape[0], " slices, so its rank is not 2"});
    }
    measure_block();
  }

  [[nodiscard]] const tiff_info& info() const noexcept { return info_; }
  [[nodiscard]] dims extents() const {
    return {info_.shape.end() - box_axes_.size(), info_.shape.end()};
  }
  [[nodiscard]] const dims& block() const noexcept { return block_; }

  void read(const box& part, void* pixels, tiff_patch_store store) {
    require_inside("read", files_.first().path(), part, extents());
    if (part.size() == 0) return;
    const std::vector<tiff_span> spans = spans_of(part);
    const std::size_t across = spans.size() - 3;
    std::size_t pages = 1;
    for (std::size_t axis = 0; axis < across; ++axis) pages *= spans[axis].count;
    for (std::size_t turn = 0; turn < pages; ++turn) {
      tiff_window window{spans[across], spans[across + 1], spans[across + 2]};
      std::uint64_t page = 0;
      std::uint64_t page_step = 1;
      for (std::size_t axis = across, rest = turn; axis-- > 0; rest /= spans[axis].count) {
        const std::size_t index = rest % spans[axis].count;
        window.position += index * spans[axis].box_step;
        page += (spans[axis].first + index) * page_step;
        page_step *= layout_.axes[axis].extent;
      }
      decoder_.decode(page, window,
                      [&](const tiff_patch& patch) { store(files_.first(), patch, pixels); });
    }
  }

 private:
  void describe() {
    info_.type = decoded_type(files_.first(), series_);
    info_.shape = {layout_.extent('Z'), layout_.extent('Y'), layout_.extent('X')};
    info_.channels = layout_.extent('C');
    info_.time_points = layout_.extent('T');
    info_.series = series_.series_in_file;
    info_.rgb = layout_.rgb;
    const image_calibration& calibration = series_.calibration;
    if (calibration.known != image_calibration().known) {
      info_.spacing = calibration.steps;
      info_.unit = calibration.unit;
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!calibration.known.at(axis)) info_.spacing = info_.spacing.with_unknown(axis);
    }
  }

  void measure_block() {
    const tiff_page& page = series_.pages.front();
    const tiff_blocks blocks = prepare_page(files_.at(page.file), page);
    block_.assign(box_axes_.size(), 1);
    auto axis = layout_.axes.end() - 3;
    for (const std::uint64_t extent :
         {blocks.has_plain_rows() ? 1 : blocks.height, blocks.width, blocks.samples}) {
      const std::size_t place = box_axes_.find(axis->name);
      if (place != std::string_view::npos) block_[place] = (std::min)(extent, axis->extent);
      ++axis;
    }
  }

  /// What a box takes of each stored axis.
  [[nodiscard]] std::vector<tiff_span> spans_of(const box& part) const {
    const dims box_steps = dense_strides(part.extents);
    std::vector<tiff_span> spans(layout_.axes.size());
    std::size_t channel = channel_;
    for (std::size_t axis = spans.size(); axis-- > 0;) {
      const auto [name, extent] = layout_.axes[axis];
      const std::size_t place = box_axes_.find(name);
      if (extent == 1) continue;
      if (place != std::string_view::npos) {
        spans[axis] = {part.origin[place], part.extents[place], box_steps[place]};
      } else if (name == 'T') {
        spans[axis].first = time_;
      } else {
        spans[axis].first = channel % extent;
        channel /= extent;
      }
    }
    return spans;
  }

  tiff_files files_;
  tiff_series series_;
  tiff_layout layout_;
  std::string_view box_axes_;
  std::size_t channel_;
  std::size_t time_;
  tiff_info info_;
  dims block_;
  tiff_decoder decoder_{files_, series_};
};

}  // namespace clespan::detail
