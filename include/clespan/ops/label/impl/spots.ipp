#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/scatter.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/label/spots.hpp>

namespace clespan::detail {

CLESPAN_DECL void number_spots(const operation& op, const term& src, const array_ref& dst) {
  if (dst.size() == 0) return;
  const term flags = formula(pixel_type::uint32, "a != 0", {src});
  const prefix_sums sums(op, flags);
  if (dst.size() > (std::min)(most_labels(dst.type), std::uint64_t{UINT32_MAX - 1})) {
    const std::uint32_t spots = sums.total();
    if (spots == UINT32_MAX) fail<argument_error>({op.name(), ": there are over 4294967294 spots"});
    require_label_fits(op, spots, dst.type);
  }
  write_result(op, dst, pixel_type::uint32, rounding::toward_zero,
               [&](const array_ref& numbers) { sums.write_numbers(numbers); });
}

CLESPAN_DECL void list_first_pixels(call& call, const array_ref& labels) {
  const operation& op = call.op;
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
  spread_by_id(call, index, points, 1, 0);
}

CLESPAN_DECL void label_spots(call& call) {
  call.needs_whole_image();
  number_spots(call.op, call.values(), call.dst());
}

CLESPAN_DECL void spots_to_pointlist(call& call) {
  call.needs_whole_image();
  const array_ref numbers = call.op.temporary(pixel_type::uint32, call.extents());
  number_spots(call.op, call.values(), numbers);
  list_first_pixels(call, numbers);
}

CLESPAN_DECL void labelled_spots_to_pointlist(call& call) {
  call.needs_whole_image();
  list_first_pixels(call, call.src());
}

CLESPAN_DECL void pointlist_to_labelled_spots(call& call, dims extents) {
  call.depends_on_position();
  const operation& op = call.op;
  const std::size_t count = call.extents()[0];
  const std::size_t rank = extents.size();
  require_shape(op.name(), "points", call.extents(), {count, rank});
  require_label_fits(op, count, pixel_type::uint32);
  require_label_fits(op, count, call.dst_type());
  const array_ref list = call.input("points", call.values());
  const term whole = convert(list, pixel_type::int64, rounding::toward_zero);
  const auto coordinates = download<std::int64_t>(
      op.line(), stored(op, formula(pixel_type::int64, "a == a ? b : -1", {list, whole})));

  for (std::size_t i = 0; !call.is_dst_given() && i < coordinates.size(); ++i) {
    if (coordinates[i] < 0) continue;
    extents[i % rank] = (std::max)(extents[i % rank], static_cast<std::size_t>(coordinates[i]) + 1);
  }
  const array_ref& image = call.dst(extents);
  std::vector<std::int64_t> offsets(count);
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    std::int64_t& offset = offsets[i / rank];
    const auto extent = static_cast<std::int64_t>(extents[i % rank]);
    const bool inside = offset >= 0 && coordinates[i] >= 0 && coordinates[i] < extent;
    offset = inside && image.size() > 0 ? (offset * extent) + coordinates[i] : -1;
  }
  place_numbers(op, upload(op.line(), offsets, op.name()), counting(op, 1, count), image);
}

}  // namespace clespan::detail
