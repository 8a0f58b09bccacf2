#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include <clespan/io/dicom/impl/codecs.hpp>
#include <clespan/io/dicom/impl/series.hpp>
#include <clespan/io/impl/stored_box.hpp>

namespace clespan::detail {

/// Its stored axes are frames, rows, columns and samples.
class dicom_reader : public array_reader {
 public:
  dicom_reader(const std::filesystem::path& name, const std::vector<std::filesystem::path>& files,
               bool is_listed, const image_read_options& options)
      : array_reader(name) {
    std::vector<dicom_frames> groups = group_frames(files);
    if (groups.empty()) refuse({"it has no pixel data: it is no image, or is truncated"});
    require_index(path, "series", options.series, info.series = groups.size());
    frames_ = std::move(groups[options.series]);
    require_like_frames(path, frames_);
    const stored_axis through = order_frames(path, frames_, is_listed);
    const dicom_frame& first = frames_.front();
    cell_ = first.file->extents;
    cell_.insert(cell_.begin(), 1);
    stored_axes axes{
        through, {'Y', cell_[1], {}, "mm"}, {'X', cell_[2], {}, "mm"}, {'S', cell_[3]}};
    for (std::size_t axis = 0; axis < first.spacing.size(); ++axis)
      axes[axis + 1].step = first.spacing[axis];
    if (first.is_placed())
      info.placement =
          placement_of({first.place(), {first.across(), first.down(), first.normal()}});
    info.files = files;
    choose_type();
    set_axes(axes, options);
    is_packed_ = cell_[3] > 1 || std::any_of(frames_.begin(), frames_.end(), [](const auto& frame) {
                   return frame.file->packing != dicom_packing::none;
                 });
    set_block(is_packed_ ? cell_ : dims{1, 1, cell_[2], 1});
  }

 private:
  /// Slope and intercept may differ from slice to slice.
  void choose_type() {
    info.type = frames_.front().coding.stored;
    if (std::none_of(frames_.begin(), frames_.end(),
                     [](const auto& frame) { return frame.coding.rescales(); }))
      return;
    const bool is_wide = facts(info.type).bytes > 2 && !facts(info.type).is_real;
    info.type = pixel_type::int16;
    for (const dicom_frame& frame : frames_)
      info.type = (std::max)(info.type, frame.coding.rescaled_type());
    if (is_wide && info.type == pixel_type::float32) info.type = pixel_type::float64;
  }

  void read_stored(const box& part, const strided_pixels& into) override {
    for_each_cell(part, cell_, [&](const dims& place, const box& cell) {
      const dicom_frame& frame = frames_[place[0]];
      if (is_packed_) {
        const dims steps = dense_steps(cell_, facts(info.type).bytes);
        take_from_block(place[0], cell, steps, part, into, [&](std::byte* values) {
          decode_into(values, frame.coding, cell.size(), [&](std::byte* samples) {
            decode_frame(frame, byte_file(frame.file->path), samples);
          });
        });
        return;
      }
      const box shared = overlap_of(cell, part);
      fill_densely(shared, shared, into.at(part, shared), [&](std::byte* values) {
        decode_into(values, frame.coding, shared.size(), [&](std::byte* samples) {
          stored_array{cell_, frame.coding.bytes(), frame.bytes.front().offset}.read(
              byte_file(frame.file->path), seen_from(cell, shared), samples);
        });
      });
    });
  }

  dicom_frames frames_;
  dims cell_;
  bool is_packed_ = false;
};

inline std::shared_ptr<image_reader> open_dicom(const std::filesystem::path& path,
                                                const image_read_options& options) {
  return std::make_shared<dicom_reader>(path, std::vector{path}, false, options);
}

inline std::shared_ptr<image_reader> open_dicom_series(
    const std::filesystem::path& name, const std::vector<std::filesystem::path>& files,
    bool is_listed, const image_read_options& options) {
  return std::make_shared<dicom_reader>(name, files, is_listed, options);
}

}  // namespace clespan::detail
