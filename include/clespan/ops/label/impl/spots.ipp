#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/label/spots.hpp>

namespace clespan::detail {

CLESPAN_DECL void number_spots(const operation& op, const term& src, const array_ref& dst) {
  require_shape(op.name(), "dst", dst.extents, src.extents());
  if (dst.size() == 0) return;
  const term flags = formula(pixel_type::uint32, "a != 0", {src});
  const prefix_sums sums(op, flags);
  if (dst.size() > (std::min)(most_labels(dst.type), std::uint64_t{UINT32_MAX - 1})) {
    const std::uint32_t spots = sums.total();
    if (spots == UINT32_MAX) fail<argument_error>({op.name(), ": there are over 4294967294 spots"});
    require_label_fits(op, spots, dst.type);
  }
  if (dst.type == pixel_type::uint32 && dst.is_plain() && !sums.reads_from(dst)) {
    sums.write_numbers(dst);
    return;
  }
  const array_ref numbers = op.temporary(pixel_type::uint32, dst.extents);
  sums.write_numbers(numbers);
  store(op, numbers, dst);
}

CLESPAN_DECL array_ref list_first_pixels(const operation& op, const array_ref& labels,
                                         const sized_output& output) {
  static_cast<void>(op.volume_of(labels));
  const label_index index(op, labels);
  const std::size_t rank = labels.extents.size();
  std::vector<std::uint64_t> strides_and_extents;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    for (const std::size_t value : {dense_strides(labels.extents)[axis], labels.extents[axis]}) {
      strides_and_extents.push_back((std::max)(value, std::size_t{1}));
    }
  }
  const array_ref points = op.temporary(pixel_type::uint32, {index.count() + 1, rank});
  store(
      op,
      formula(points.type, "a[b] / c[2 * d] % c[2 * d + 1]",
              {table_term(index.first_pixels()), coordinate_term(1),
               table_term(upload(op.line(), strides_and_extents, op.name())), coordinate_term(0)}),
      points);
  return spread_by_id(op, index, points, 1, 0, output);
}

CLESPAN_DECL array_ref list_spots(const term& src, const sized_output& output) {
  const operation op("spots_to_pointlist", output.anchor(src.anchor()));
  const array_ref numbers = op.temporary(pixel_type::uint32, src.extents());
  number_spots(op, src, numbers);
  return list_first_pixels(op, numbers, output);
}

CLESPAN_DECL array_ref paint_spots(const array_ref& points, std::size_t rank,
                                   const array_ref* dst) {
  const operation op("pointlist_to_labelled_spots", dst != nullptr ? *dst : points);
  const std::size_t count = points.extents[0];
  require_shape(op.name(), "points", points.extents, {count, rank});
  require_label_fits(op, count, pixel_type::uint32);
  if (dst != nullptr) require_label_fits(op, count, dst->type);
  const array_ref list = op.input("points", points);
  const term whole = convert(list, pixel_type::int64, rounding::toward_zero);
  const auto coordinates = download<std::int64_t>(
      op.line(), stored(op, formula(pixel_type::int64, "a == a ? b : -1", {list, whole})));

  dims extents = dst != nullptr ? dst->extents : dims(rank);
  for (std::size_t i = 0; dst == nullptr && i < coordinates.size(); ++i) {
    if (coordinates[i] < 0) continue;
    extents[i % rank] = (std::max)(extents[i % rank], static_cast<std::size_t>(coordinates[i]) + 1);
  }
  array_ref image = dst != nullptr ? *dst : op.temporary(pixel_type::uint32, extents);
  std::vector<std::int64_t> offsets(count);
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    std::int64_t& offset = offsets[i / rank];
    const auto extent = static_cast<std::int64_t>(extents[i % rank]);
    const bool inside = offset >= 0 && coordinates[i] >= 0 && coordinates[i] < extent;
    offset = inside && image.size() > 0 ? (offset * extent) + coordinates[i] : -1;
  }
  place_numbers(op, upload(op.line(), offsets, op.name()), counting(op, 1, count), image);
  return image;
}

}  // namespace clespan::detail
