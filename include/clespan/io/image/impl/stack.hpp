#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include <clespan/io/image/impl/identify.hpp>
#include <clespan/io/impl/array_reader.hpp>
#include <clespan/io/impl/pieces.hpp>

namespace clespan::detail {

/// Files of one plane each. Its stored axes are files, time, channels, rows and columns. A file is
/// open only while it is read, since there may be thousands.
class stack_reader : public array_reader {
 public:
  stack_reader(const std::filesystem::path& name, std::vector<std::filesystem::path> files,
               const image_read_options& options)
      : array_reader(name),
        slices_(std::move(files)),
        part_{.series = options.series, .level = options.level} {
    const std::shared_ptr<image_reader> first = open_file_of_any_format(slices_.front(), part_);
    model_ = first->info;
    std::vector<std::vector<std::filesystem::path>> needed(slices_.size());
    for_each_in_parallel(slices_.size(), io_threads(slices_.size(), 0),
                         [&](std::size_t index) { needed[index] = open(index, 0, 0)->info.files; });
    for (const auto& own : needed) info.files.insert(info.files.end(), own.begin(), own.end());
    info.type = model_.type;
    info.series = model_.series;
    info.levels = model_.levels;
    stored_axes axes{{'Z', slices_.size()},
                     {'T', model_.time_points},
                     {model_.rgb ? 'S' : 'C', model_.channels}};
    for (std::size_t axis = 1; axis < 3; ++axis) {
      axes.push_back({"ZYX"[axis], model_.shape[axis], {}, model_.unit});
      if (model_.spacing.is_known(axis)) axes.back().step = model_.spacing[axis];
    }
    set_axes(axes, options);

    // A band of rows is worth opening a file for.
    constexpr std::size_t band_pixels = std::size_t{1} << 19U;
    const std::size_t rows =
        first->block[1] * divide_up(band_pixels, first->block[1] * model_.shape[2]);
    band_ = {1, 1, 1, first->in_order ? model_.shape[1] : (std::min)(rows, model_.shape[1]),
             model_.shape[2]};
    is_packed_ = first->in_order || first->block[1] > 1;
    set_block(is_packed_ ? band_ : dims{1, 1, 1, 1, band_[4]});
    grid_ = {slices_.size(), model_.time_points, model_.channels,
             divide_up(model_.shape[1], band_[3]), 1};
  }

 private:
  [[nodiscard]] std::shared_ptr<image_reader> open(std::size_t slice, std::size_t time,
                                                   std::size_t channel) const {
    std::shared_ptr<image_reader> file =
        open_file_of_any_format(slices_[slice], {channel, time, part_.series, part_.level});
    const image_info& own = file->info;
    const auto words = [](const image_info& image) {
      return text({dims{image.shape[1], image.shape[2]}, " ", name_of(image.type), " pixels, with ",
                   image.channels, " channels and ", image.time_points, " time points"});
    };
    const auto refuse_slice = [&](text_pieces cause) {
      refuse({"its files do not form a stack: '", slices_[slice].filename().string(), "' has ",
              text(cause)});
    };
    if (own.shape[0] != 1) refuse_slice({own.shape[0], " slices of its own"});
    if (words(own) != words(model_))
      refuse_slice({words(own), ", but the first has ", words(model_)});
    const double to_first = picometres_in(own.unit) / picometres_in(model_.unit);
    for (std::size_t axis = 1; axis < 3; ++axis) {
      const double step = own.spacing[axis] * (own.unit == model_.unit ? 1 : to_first);
      if (own.spacing.is_known(axis) && model_.spacing.is_known(axis) &&
          std::abs(step - model_.spacing[axis]) > 0.01 * model_.spacing[axis]) {
        refuse_slice({"a spacing of ", step, ", but the first has ", model_.spacing[axis]});
      }
    }
    return file;
  }

  void read_stored(const box& part, const strided_pixels& into) override {
    const std::size_t bytes = facts(info.type).bytes;
    for_each_cell(part, band_, [&](const dims& place, box cell) {
      cell.extents[3] = (std::min)(cell.extents[3], model_.shape[1] - cell.origin[3]);
      const box wanted = is_packed_ ? cell : overlap_of(cell, part);
      const auto decode = [&](std::byte* pixels) {
        open(place[0], place[1], place[2])
            ->read({{0, wanted.origin[3], wanted.origin[4]},
                    {1, wanted.extents[3], wanted.extents[4]}},
                   {pixels, 0, wanted.extents[4] * bytes});
      };
      if (is_packed_) {
        take_from_block(number_in(grid_, place), cell, dense_steps(cell.extents, bytes), part, into,
                        decode);
      } else {
        fill_densely(wanted, wanted, into.at(part, wanted), decode);
      }
    });
  }

  std::vector<std::filesystem::path> slices_;
  image_read_options part_;
  image_info model_;
  dims band_;
  dims grid_;
  bool is_packed_ = false;
};

}  // namespace clespan::detail
