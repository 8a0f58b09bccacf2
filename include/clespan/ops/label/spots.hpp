#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/expr/expression.hpp>
#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/label/scatter.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void number_spots(const operation& op, const term& src,
                                              const array_ref& dst) {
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

CLESPAN_HOST_CONTROL inline array_ref list_first_pixels(const operation& op,
                                                        const array_ref& labels,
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

CLESPAN_HOST_CONTROL inline array_ref list_spots(const term& src, const sized_output& output) {
  const operation op("spots_to_pointlist", output.anchor(src.anchor()));
  const array_ref numbers = op.temporary(pixel_type::uint32, src.extents());
  number_spots(op, src, numbers);
  return list_first_pixels(op, numbers, output);
}

/// Paints into `dst`, or if that is null into a new array that reaches to the largest coordinates.
CLESPAN_HOST_CONTROL inline array_ref paint_spots(const array_ref& points, std::size_t rank,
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

}  // namespace detail

/// Gives each non-zero pixel a label of its own, from 1 on with x fastest. Throws shape_error if
/// the shapes differ, and argument_error if `dst`'s type cannot hold their number.
template <readable Src, writable Dst>
void label_spots(const Src& src, Dst&& dst) {
  detail::require_spatial<Src>();
  detail::require_same_rank<Src, Dst>();
  const detail::array_ref& out = detail::ref_of(dst);
  detail::number_spots(detail::operation("label_spots", out), detail::term_of(src), out);
}
/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto label_spots(const Src& src) {
  auto dst = detail::create_result<std::uint32_t>("label_spots", src);
  clespan::label_spots(src, dst);
  return dst;
}

/// The positions of the n non-zero pixels with x fastest, one in each row in the order of the
/// shape, into `dst` or a new (n, Rank) array of uint32. Throws shape_error.
template <readable Src, writable... Dst>
[[nodiscard]] auto spots_to_pointlist(const Src& src, Dst&&... dst) {
  detail::require_spatial<Src>();
  return detail::with_sized_output<std::uint32_t, 2>(
      [&](const detail::sized_output& output) {
        return detail::list_spots(detail::term_of(src), output);
      },
      dst...);
}

/// Row id - 1 is the position of the label's first pixel, or 0 if the id does not occur, in `dst`
/// or a new (highest id, Rank) array of uint32. Throws as flag_existing_labels() does.
template <readable Labels, writable... Dst>
[[nodiscard]] auto labelled_spots_to_pointlist(const Labels& labels, Dst&&... dst) {
  detail::require_labels<Labels>();
  return detail::with_sized_output<std::uint32_t, 2>(
      [&](const detail::sized_output& output) {
        const detail::array_ref& in = detail::ref_of(labels);
        return detail::list_first_pixels({"labelled_spots_to_pointlist", output.anchor(in)}, in,
                                         output);
      },
      dst...);
}

/// Sets `dst` to 0, but for i + 1 at the position in row i, which is truncated. Points outside are
/// skipped, and of several on one pixel the last wins. Throws shape_error unless `points` is
/// (n, Rank), and argument_error if `dst`'s type cannot hold n.
template <readable Points, writable Dst>
void pointlist_to_labelled_spots(const Points& points, Dst&& dst) {
  static_assert(Points::rank() == 2, "clespan: a point list has one row for each point");
  detail::require_spatial<Dst>();
  detail::paint_spots(detail::ref_of(points), detail::rank_of<Dst>, &detail::ref_of(dst));
}
/// As above, into new uint32 labels that reach to the largest coordinates.
template <std::size_t Rank, readable Points>
[[nodiscard]] auto pointlist_to_labelled_spots(const Points& points) {
  static_assert(Points::rank() == 2, "clespan: a point list has one row for each point");
  using result = device_array<std::uint32_t, Rank>;
  detail::require_spatial<result>();
  return detail::access::make<result>(detail::paint_spots(detail::ref_of(points), Rank, nullptr));
}

}  // namespace clespan
