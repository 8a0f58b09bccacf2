#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <clespan/engines/block_shape.hpp>
#include <clespan/expr/promotion.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/kernels/whole.hpp>
#include <clespan/tiles/scratch/bricks.hpp>

namespace clespan::detail {

inline constexpr std::size_t packed_unit = sizeof(cl_ulong);

/// Visits the bricks of `whole` that touch `part`, in order, each with its number. They are placed
/// in an array that holds `array`.
CLESPAN_DECL void for_each_brick(const box& whole, const box& part, const box& array,
                                 function_ref<void(std::size_t, brick)> visit) {
  const std::array<cl_int, 4> bits = block_bits(xyz_of(whole.extents));
  const box wanted = seen_from(whole, part);
  const dims strides = dense_strides(array.extents);
  brick next{};
  const auto along = [&](std::size_t axis, std::size_t number, cl_long first, const auto& go_on) {
    const std::size_t k = 2 - axis;
    const std::size_t side = std::size_t{1} << bits.at(k);
    const std::size_t begin = wanted.origin[axis];
    const std::size_t end = begin + wanted.extents[axis];
    for (std::size_t at = begin / side * side; at < end; at += side) {
      next.size.at(k) = static_cast<cl_ushort>((std::min)(side, whole.extents[axis] - at));
      next.from.at(k) = static_cast<cl_ushort>((std::max)(begin, at) - at);
      next.to.at(k) = static_cast<cl_ushort>((std::min)(end - at, side));
      const std::size_t shift = (whole.origin[axis] + at - array.origin[axis]) * strides[axis];
      go_on((number * divide_up(whole.extents[axis], side)) + (at / side),
            first + static_cast<cl_long>(shift));
    }
  };
  along(0, 0, 0, [&](std::size_t layer, cl_long in_z) {
    along(1, layer, in_z, [&](std::size_t row, cl_long in_y) {
      along(2, row, in_y, [&](std::size_t number, cl_long first) {
        next.first = first;
        visit(number, next);
      });
    });
  });
}

CLESPAN_DECL std::size_t bricks_in(const box& whole) {
  const triple xyz = xyz_of(whole.extents);
  const std::array<cl_int, 4> bits = block_bits(xyz);
  std::size_t count = 1;
  for (std::size_t k = 0; k < 3; ++k) count *= divide_up(xyz.at(k), std::size_t{1} << bits.at(k));
  return count;
}

CLESPAN_DECL compiled_program& brick_program(const operation& op, const array_ref& pixels) {
  return op.build({&kernels::bricks_cl},
                  macros().type("BITS", integer_type(pixels.pixel_bytes(), false)));
}

CLESPAN_DECL argument strides_in(const box& array) {
  const dims strides = dense_strides(array.extents);
  return vector_argument(std::array<cl_ulong, 2>{strides[1], strides[0]});
}

CLESPAN_DECL array_ref upload_bricks(const operation& op, std::span<const brick> bricks) {
  return upload(op.line(), pixel_type::uint64, bricks.data(), bricks.size_bytes() / packed_unit,
                op.name());
}

/// How many packed bytes are on the device at a time, unless one brick has more.
CLESPAN_DECL std::uint64_t portion_for(const array_ref& pixels) { return pixels.bytes() / 4; }

/// Few sizes occur, so that the pool seldom has to make room for a new one.
CLESPAN_DECL array_ref packed_buffer(const operation& op, std::uint64_t bytes,
                                     const array_ref& pixels) {
  std::uint64_t room = portion_for(pixels) / packed_unit;
  while (room > 0 && room / 4 * packed_unit >= bytes) room /= 4;
  const array_ref buffer =
      op.temporary(pixel_type::uint64, {(std::max)(room, bytes / packed_unit)});
  return box_of(buffer, {0}, {bytes / packed_unit}, op.name());
}

CLESPAN_DECL std::uint64_t most_packed_bytes(std::uint64_t pixels, pixel_type type) {
  return (pixels * facts(type).bytes) + (pixels / 4);
}

CLESPAN_DECL std::size_t most_packing_bytes(const array_ref& pixels) {
  const std::size_t one_brick = (std::min)(pixels.size(), std::size_t{8192});
  return portion_for(pixels) + (one_brick * pixels.pixel_bytes()) + (pixels.size() / 32) + 2048;
}

CLESPAN_DECL packed_box pack(const operation& op, const array_ref& pixels, const box& place,
                             scratch_files& files) {
  std::vector<brick> bricks;
  for_each_brick(place, place, place, [&](std::size_t, brick next) { bricks.push_back(next); });
  compiled_program& program = brick_program(op, pixels);
  const array_ref sizes = op.temporary(pixel_type::uint32, {bricks.size()});
  op.run(program, "measure_bricks", bricks.size(),
         {reads(pixels), strides_in(place), reads(upload_bricks(op, bricks)), writes(sizes)});
  std::vector<std::uint64_t> starts{(bricks.size() + 1) * sizeof(std::uint64_t)};
  for (const cl_uint size : download<cl_uint>(op.line(), sizes))
    starts.push_back(starts.back() + (size * packed_unit));

  const std::uint64_t start = files.take(starts.back());
  try {
    files.write(start, starts.data(), starts.front());
    for (std::size_t first = 0, end = 0; first < bricks.size(); first = end) {
      do {
        bricks[end].start = (starts[end] - starts[first]) / packed_unit;
        ++end;
      } while (end < bricks.size() && starts[end + 1] - starts[first] <= portion_for(pixels));
      const array_ref packed = packed_buffer(op, starts[end] - starts[first], pixels);
      op.run(program, "pack_bricks", end - first,
             {reads(pixels), strides_in(place),
              reads(upload_bricks(op, std::span(bricks).subspan(first, end - first))),
              writes(packed)});
      host_ref file;
      file.move = [&](std::size_t done, std::size_t count, void* chunk) {
        files.write(start + starts[first] + (done * packed_unit), chunk, count * packed_unit);
      };
      transfer(op.line(), direction::to_host, file, packed);
    }
  } catch (...) {
    files.give_back(start, starts.back());
    throw;
  }
  return {place, 0, start, starts.back()};
}

CLESPAN_DECL void unpacker::add(const packed_box& from, const box& part) {
  constexpr std::uint64_t cheap_gap = 4096;  // to read, beside another call
  std::vector<std::uint64_t> starts(bricks_in(from.place) + 1);
  files_->read(from.rank, from.start, starts.data(), starts.size() * sizeof(std::uint64_t));
  for_each_brick(from.place, part, *place_, [&](std::size_t number, brick next) {
    const std::uint64_t start = from.start + starts[number];
    const std::uint64_t bytes = starts[number + 1] - starts[number];
    if (bytes_ + bytes > portion_for(*dst_)) flush();
    if (stretches_.empty() || stretches_.back().rank != from.rank ||
        start - (stretches_.back().start + stretches_.back().bytes) > cheap_gap) {
      stretches_.push_back({from.rank, start, 0, bytes_});
    }
    stretch& last = stretches_.back();
    last.bytes = start + bytes - last.start;
    bytes_ = last.place + last.bytes;
    next.start = (bytes_ - bytes) / packed_unit;
    bricks_.push_back(next);
  });
}

CLESPAN_DECL void unpacker::flush() {
  if (bricks_.empty()) return;
  const array_ref packed = packed_buffer(*op_, bytes_, *dst_);
  host_ref files;
  files.move = [&](std::size_t done, std::size_t count, void* chunk) {
    const std::uint64_t begin = done * packed_unit;
    const std::uint64_t end = begin + (count * packed_unit);
    for (const stretch& each : stretches_) {
      const std::uint64_t first = (std::max)(begin, each.place);
      const std::uint64_t last = (std::min)(end, each.place + each.bytes);
      if (first >= last) continue;
      files_->read(each.rank, each.start + first - each.place,
                   static_cast<std::byte*>(chunk) + (first - begin), last - first);
    }
  };
  transfer(op_->line(), direction::to_device, files, packed);
  op_->run(
      brick_program(*op_, *dst_), "unpack_bricks", bricks_.size(),
      {reads(packed), reads(upload_bricks(*op_, bricks_)), strides_in(*place_), writes(*dst_)});
  bricks_.clear();
  stretches_.clear();
  bytes_ = 0;
}

}  // namespace clespan::detail
