#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include <clespan/io/impl/boxes.hpp>
#include <clespan/io/impl/conversion.hpp>
#include <clespan/io/impl/pieces.hpp>
#include <clespan/io/impl/spares.hpp>

namespace clespan::detail {

/// Reads boxes of any format on all cores, in the pixel type and rank that were asked for.
class image_input {
 public:
  image_input(std::shared_ptr<image_reader> file, wanted_pixels wanted, std::size_t rank)
      : file_(std::move(file)), wanted_(wanted), rank_(rank) {
    if (rank == 2 && info().shape[0] != 1) {
      file_->refuse<shape_error>({"it has ", info().shape[0], " slices, so its rank is not 2"});
    }
  }

  [[nodiscard]] const image_info& info() const noexcept { return file_->info; }
  [[nodiscard]] dims extents() const { return last_axes(dims_of(info().shape)); }
  [[nodiscard]] dims block() const { return last_axes(file_->block); }

  /// Fills dense pixels with a box of the caller's rank.
  void read(box part, void* pixels) const {
    require_inside("read", file_->path, part, extents());
    if (part.size() == 0) return;
    part.origin.insert(part.origin.begin(), 3 - rank_, 0);
    part.extents.insert(part.extents.begin(), 3 - rank_, 1);
    const pixel_window all = window_over(pixels, part, wanted_.type);
    spares<work_buffer> buffers;
    for_each_piece_of(part, [&](const box& piece) {
      std::byte* first =
          all.row(piece.origin[0] - part.origin[0], piece.origin[1] - part.origin[1]);
      first += (piece.origin[2] - part.origin[2]) * facts(wanted_.type).bytes;
      read_piece(piece, {first, all.plane_bytes, all.row_bytes}, buffers);
    });
  }

  /// Cuts a (z, y, x) box into pieces that decode well, and visits them on all cores.
  void for_each_piece_of(const box& part, function_ref<void(const box&)> visit) const;

  /// Decodes and converts a (z, y, x) box on this thread.
  void read_piece(const box& piece, const pixel_window& into, spares<work_buffer>& buffers) const;

  static pixel_window window_over(void* pixels, const box& part, pixel_type type) {
    const std::size_t row_bytes = part.extents[2] * facts(type).bytes;
    return {static_cast<std::byte*>(pixels), part.extents[1] * row_bytes, row_bytes};
  }

 private:
  [[nodiscard]] dims last_axes(dims values) const {
    if (rank_ == 2) values.erase(values.begin());
    return values;
  }

  std::shared_ptr<image_reader> file_;
  wanted_pixels wanted_;
  std::size_t rank_;
};

inline void image_input::for_each_piece_of(const box& part,
                                           function_ref<void(const box&)> visit) const {
  const std::size_t widest = (std::max)(facts(info().type).bytes, facts(wanted_.type).bytes);
  // A small image is cut finer, so that it still has a piece for each core.
  const std::size_t piece_bytes = std::clamp<std::size_t>(
      part.size() * widest / (2 * io_threads(SIZE_MAX, 0)), std::size_t{1} << 18U, 2U << 20U);
  const piece_grid pieces(part, file_->block, piece_bytes / widest / file_->spread);
  const std::size_t held =
      (std::max)(pieces.most_pixels(), dense_bytes(file_->block, 1)) * file_->spread * widest;
  const std::size_t threads = file_->in_order ? 1 : io_threads(pieces.count(), 2 * held);
  for_each_in_parallel(pieces.count(), threads, [&](std::size_t index) { visit(pieces[index]); });
}

inline void image_input::read_piece(const box& piece, const pixel_window& into,
                                    spares<work_buffer>& buffers) const {
  if (info().type == wanted_.type) {
    file_->read(piece, into);
    return;
  }
  buffers.lend([&](work_buffer& buffer) {
    const pixel_window from =
        window_over(buffer.room_for(piece.size() * facts(info().type).bytes), piece, info().type);
    file_->read(piece, from);
    for (std::size_t z = 0; z < piece.extents[0]; ++z) {
      for (std::size_t y = 0; y < piece.extents[1]; ++y) {
        wanted_.convert(*file_, from.row(z, y), into.row(z, y), piece.extents[2]);
      }
    }
  });
}

}  // namespace clespan::detail
