#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <utility>

#include <clespan/engines/remap.hpp>
#include <clespan/kernels/layout.hpp>

namespace clespan::detail {

CLESPAN_DECL index_map::index_map(dims extents) : source(std::move(extents)), axes(source.size()) {
  for (std::size_t axis = 0; axis < source.size(); ++axis) axes[axis] = {axis, source[axis]};
}

CLESPAN_DECL dims index_map::result() const {
  dims extents;
  for (const axis_map& axis : axes) extents.push_back(axis.count);
  return extents;
}

CLESPAN_DECL dims with_rank(dims extents, std::size_t rank) {
  extents.insert(extents.begin(), rank - extents.size(), 1);
  return extents;
}

/// An index_map between two buffers as the kernels take it, x first.
class remap_launch {
 public:
  remap_launch(const index_map& map, const array_ref& dst);

  void run(const operation& op, const array_ref& src, const array_ref& dst);

 private:
  using int4 = std::array<cl_int, 4>;
  using long4 = std::array<cl_long, 4>;
  static constexpr std::size_t start = 0;
  static constexpr std::size_t step = 1;
  static constexpr std::size_t extent = 2;
  static constexpr std::size_t stride = 3;

  [[nodiscard]] bool stays_inside(std::size_t k) const;

  [[nodiscard]] bool reads_in_order(std::size_t k) const {
    return along_[k][step] == 1 && along_[k][stride] == 1;
  }

  bool turn_for_tiles();

  bool count_in_packs();

  [[nodiscard]] int4 box_of_chunk(std::size_t chunk) const;

  [[nodiscard]] std::size_t blocks(const int4& shift) const;

  outside_rule outside_;
  std::size_t pixel_bytes_;
  int4 size_{1, 1, 1, 1};
  std::array<long4, 3> along_{{{0, 0, 1, 0}, {0, 0, 1, 0}, {0, 0, 1, 0}}};
  long4 to_{};
  std::array<std::byte, 16> constant_{};
};

CLESPAN_DECL remap_launch::remap_launch(const index_map& map, const array_ref& dst)
    : outside_(map.outside), pixel_bytes_(dst.pixel_bytes()) {
  const dims from = dense_strides(map.source);
  const dims to = strides_of(dst);
  to_[3] = static_cast<cl_long>(dst.offset);
  for (std::size_t k = 0; k < map.axes.size(); ++k) {
    const std::size_t axis = map.axes.size() - 1 - k;
    const axis_map& along = map.axes[axis];
    size_[k] = static_cast<cl_int>(along.count);
    along_[k] = {along.start, along.step, static_cast<cl_long>(map.source[along.source_axis]),
                 static_cast<cl_long>(from[along.source_axis])};
    to_[k] = static_cast<cl_long>(to[axis]);
  }
  if (map.dropped.count == 1) {
    along_[2] = {map.dropped.start, 0, static_cast<cl_long>(map.source[map.dropped.source_axis]),
                 static_cast<cl_long>(from[map.dropped.source_axis])};
  }
  visit_pixel_type(dst.type, [&]<class T>(T) {
    const T value = convert_pixel<T>(map.value);
    for (std::size_t at = 0; at < 16; at += sizeof(T)) {
      std::memcpy(&constant_[at], &value, sizeof(T));
    }
  });
}

CLESPAN_DECL void remap_launch::run(const operation& op, const array_ref& src,
                                    const array_ref& dst) {
  const std::size_t chunk = op.tuning().remap_block;
  const std::size_t tile = pixel_bytes_ > 2 ? 32 : op.tuning().narrow_transpose_tile;
  macros definitions;
  definitions.set("PIXEL_BYTES", pixel_bytes_).set("CHUNK", chunk).set("TILE", tile);
  compiled_program& program = op.build({&kernels::remap_cl}, definitions);

  if (turn_for_tiles()) {
    const cl_int edge = std::countr_zero(tile);
    const int4 shift{edge, edge, 0, 0};
    long4 from{};
    for (std::size_t k = 0; k < 3; ++k) {
      from[k] = along_[k][step] * along_[k][stride];
      from[3] += along_[k][start] * along_[k][stride];
    }
    op.run(program, "remap_tiles", blocks(shift),
           {reads(src), writes(dst), vector_argument(size_), vector_argument(shift),
            vector_argument(from), vector_argument(to_)});
    return;
  }
  const bool packed = count_in_packs();
  const int4 shift = box_of_chunk(chunk);
  op.run(program, "remap_rows", blocks(shift),
         {reads(src), writes(dst), vector_argument(size_), vector_argument(shift),
          vector_argument(along_[0]), vector_argument(along_[1]), vector_argument(along_[2]),
          vector_argument(to_), static_cast<cl_int>(outside_), vector_argument(constant_),
          static_cast<cl_int>(packed)});
}

CLESPAN_DECL bool remap_launch::stays_inside(std::size_t k) const {
  const cl_long last = along_[k][start] + (along_[k][step] * (size_[k] - 1));
  return (std::min)(along_[k][start], last) >= 0 &&
         (std::max)(along_[k][start], last) < along_[k][extent];
}

// Whether this is a transposition that fills tiles. If so, the source's rows now run along y.
CLESPAN_DECL bool remap_launch::turn_for_tiles() {
  constexpr cl_int narrowest = 8;
  if (size_[0] < narrowest || to_[0] != 1) return false;
  if (!stays_inside(0) || !stays_inside(1) || !stays_inside(2)) return false;
  for (std::size_t k = 1; k < 3; ++k) {
    if (!reads_in_order(k) || size_[k] < narrowest) continue;
    std::swap(size_[1], size_[k]);
    std::swap(along_[1], along_[k]);
    std::swap(to_[1], to_[k]);
    return true;
  }
  return false;
}

// Whether rows can move as aligned packs of 16 bytes. If so, all now counts in those.
CLESPAN_DECL bool remap_launch::count_in_packs() {
  const auto lanes = static_cast<cl_int>(16 / pixel_bytes_);
  if (!reads_in_order(0) || to_[0] != 1 || size_[0] % lanes != 0) return false;
  if (outside_ == outside_rule::nearest && !stays_inside(0)) return false;
  const std::array counts{&along_[0][start],
                          &along_[0][extent],
                          &along_[1][stride],
                          &along_[2][stride],
                          &to_[1],
                          &to_[2],
                          &to_[3]};
  for (const cl_long* count : counts) {
    if (*count % lanes != 0) return false;
  }
  for (cl_long* count : counts) *count /= lanes;
  size_[0] /= lanes;
  return true;
}

// The logarithms of the extents of one work-group's box, which is as wide as the rows allow.
CLESPAN_DECL remap_launch::int4 remap_launch::box_of_chunk(std::size_t chunk) const {
  int4 shift{0, 0, std::countr_zero(chunk), 0};
  for (std::size_t k = 0; k < 2; ++k) {
    const auto needed = std::bit_width(static_cast<cl_uint>(size_[k] - 1));
    shift[k] = (std::min)(shift[2], static_cast<cl_int>(needed));
    shift[2] -= shift[k];
  }
  return shift;
}

CLESPAN_DECL std::size_t remap_launch::blocks(const int4& shift) const {
  std::size_t count = 1;
  for (std::size_t k = 0; k < 3; ++k) {
    count *= divide_up(static_cast<std::size_t>(size_[k]), std::size_t{1} << shift[k]);
  }
  return count;
}

/// The plain buffer `src` with pixels of `type`, converted as by copy().
CLESPAN_DECL array_ref with_pixel_type(const operation& op, const array_ref& src, pixel_type type) {
  if (src.type == type) return src;
  array_ref converted = op.temporary(type, src.extents);
  convert_pixels(op, src, converted, rounding::toward_zero);
  return converted;
}

CLESPAN_DECL void remap(const operation& op, array_ref src, const array_ref& dst, index_map map) {
  require_shape(op.name(), "dst", dst.extents, map.result());
  if (dst.size() == 0) return;
  static_cast<void>(op.volume_of(src));
  static_cast<void>(op.volume_of(dst));
  if (src.size() == 0) {
    if (map.outside != outside_rule::constant) {
      fail<shape_error>({op.name(), ": src has shape ", src.extents, ", and so no pixel to show"});
    }
    src = op.zeros(dst.type, 1);
    map.source.assign(map.source.size(), 1);
    for (axis_map& axis : map.axes) axis.start = 1;
  }
  // The constant is a value of dst's type; otherwise only what is kept needs converting.
  if (map.outside == outside_rule::constant) src = with_pixel_type(op, src, dst.type);
  const bool direct = src.type == dst.type && !dst.is_image() && !may_overlap(src, dst);
  const array_ref out = direct ? dst : op.temporary(src.type, dst.extents);
  remap_launch(map, out).run(op, src, out);
  if (!direct) convert_pixels(op, out, dst, rounding::toward_zero);
}

CLESPAN_DECL void remap(call& user, const index_map& map) {
  user.depends_on_position();
  const array_ref& dst = user.dst(map.result());
  remap(user.op, user.src(), dst, map);
}

CLESPAN_DECL index_map transpose_map(const dims& extents, std::size_t axis, std::size_t other) {
  index_map map(extents);
  std::swap(map.axes[axis], map.axes[other]);
  return map;
}

}  // namespace clespan::detail
