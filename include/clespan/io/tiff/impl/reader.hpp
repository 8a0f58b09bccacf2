#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include <clespan/io/impl/image_reader.hpp>
#include <clespan/io/impl/spares.hpp>
#include <clespan/io/tiff/impl/decode.hpp>
#include <clespan/io/tiff/impl/find_series.hpp>
#include <clespan/io/tiff/impl/layout.hpp>
#include <clespan/io/tiff/options.hpp>

namespace clespan::detail {

/// An open file in which the chosen image has been found and checked.
class tiff_reader : public image_reader {
 public:
  tiff_reader(const std::shared_ptr<const byte_file>& stored, const tiff_read_options& options)
      : image_reader(stored->path()),
        files_(stored),
        series_(find_series(files_, options)),
        layout_(files_.first(), series_, options.axes),
        channel_(options.channel),
        time_(options.time) {
    const tiff_file& file = files_.first();
    info.levels = select_level(files_, series_, options.level);
    require_one_format(file, series_.pages);
    layout_.set_page_format(file, series_.format());
    describe();
    require_pixels(files_, series_.pages);
    require_part(options);
    measure_block();
  }

  void read(const box& part, const pixel_window& into) override {
    decoders_.lend([&](tiff_decoder& decoder) { read_with(decoder, part, into); }, files_, series_,
                   cache_);
  }

 private:
  void read_with(tiff_decoder& decoder, const box& part, const pixel_window& into) const {
    const std::size_t bytes = facts(info.type).bytes;
    const std::vector<tiff_span> spans =
        spans_of(part, {into.plane_bytes / bytes, into.row_bytes / bytes, 1});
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
      decoder.decode(page, window, into.first);
    }
  }

  void describe() {
    info.type = decoded_type(files_.first(), series_);
    info.shape = {layout_.extent('Z'), layout_.extent('Y'), layout_.extent('X')};
    info.channels = layout_.extent('C');
    info.time_points = layout_.extent('T');
    info.series = series_.series_in_file;
    info.rgb = layout_.rgb;
    info.files.insert(info.files.end(), files_.others().begin(), files_.others().end());
    set_spacing(series_.calibration);
  }

  void measure_block() {
    const tiff_page& page = series_.pages.front();
    const tiff_blocks blocks = prepare_page(files_.at(page.file), page);
    auto axis = layout_.axes.end() - 3;
    for (const std::uint64_t extent :
         {blocks.has_plain_rows() ? 1 : blocks.height, blocks.width, blocks.samples}) {
      const std::size_t place = box_axes_.find(axis->name);
      if (place != std::string_view::npos) block[place] = (std::min)(extent, axis->extent);
      ++axis;
    }
  }

  /// What a box takes of each stored axis.
  [[nodiscard]] std::vector<tiff_span> spans_of(const box& part, const dims& box_steps) const {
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
  static constexpr std::string_view box_axes_ = "ZYX";
  std::size_t channel_;
  std::size_t time_;
  block_cache cache_;
  spares<tiff_decoder> decoders_;
};

}  // namespace clespan::detail
