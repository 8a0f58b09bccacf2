#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/label/per_object.hpp>
#include <clespan/ops/label/scatter.hpp>

namespace clespan {
namespace detail {

struct renumbering {
  CLESPAN_HOST_CONTROL void operator()(const operation& op, const label_index& index,
                                       const array_ref& dst) const {
    require_label_fits(op, index.count(), dst.type);
    index.paint(index_term(), dst);
  }
};

struct overlay {
  array_ref above;

  CLESPAN_HOST_CONTROL void operator()(const operation& op, const label_index& lower,
                                       const array_ref& dst) const {
    require_shape(op.name(), "src1", above.extents, dst.extents);
    const label_index upper(op, above, "src1");
    const std::uint64_t offset = lower.count();
    const bool fits = offset + upper.count() <= UINT32_MAX;
    if (!fits) fail<argument_error>({op.name(), ": there are more than 4294967295 objects"});
    const array_ref both =
        stored(op, formula(pixel_type::uint32, "b == 0 ? a : b + c",
                           {lower.ranks(), upper.ranks(), static_cast<std::uint32_t>(offset)}));
    renumbering()(op, label_index(op, both), dst);
  }
};

CLESPAN_HOST_CONTROL inline array_ref flag_existing_labels(const array_ref& labels,
                                                           const sized_output& output) {
  const operation op("flag_existing_labels", output.anchor(labels));
  const label_index index(op, labels);
  const array_ref ones = op.temporary(pixel_type::uint8, {index.count() + 1});
  store(op, 1, ones);
  return spread_by_id(op, index, ones, 0, 0, output);
}

}  // namespace detail

/// Numbers the objects 1 to n in the order of their ids, into `dst` or new uint32 labels.
/// Throws shape_error if the shapes differ, and argument_error if a label is negative or above
/// 2^32 - 1, or `dst`'s type cannot hold n.
template <readable Src, writable... Dst>
[[nodiscard]] auto relabel_sequential(const Src& src, Dst&&... dst) {
  return detail::per_object<std::uint32_t>("relabel_sequential", src, detail::renumbering(),
                                           dst...);
}

/// The objects of both images, into `dst` or new uint32 labels; `src1` wins where they overlap.
/// Those left of `src0` are numbered from 1 on, and then those of `src1`, each in order of id.
/// Throws as relabel_sequential() does.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto combine_labels(const Src0& src0, const Src1& src1, Dst&&... dst) {
  detail::require_labels<Src1>();
  detail::require_same_rank<Src0, Src1>();
  return detail::per_object<std::uint32_t>("combine_labels", src0,
                                           detail::overlay{detail::ref_of(src1)}, dst...);
}

/// For each id from 0 to the highest, 1 if it occurs and else 0, into `dst` or a new vector of
/// uint8. Throws argument_error if the highest id exceeds both 2^24 and the number of pixels.
template <readable Src, writable... Dst>
[[nodiscard]] auto flag_existing_labels(const Src& src, Dst&&... dst) {
  detail::require_labels<Src>();
  return detail::with_sized_output<std::uint8_t, 1>(
      [&](const detail::sized_output& output) {
        return detail::flag_existing_labels(detail::ref_of(src), output);
      },
      dst...);
}

}  // namespace clespan
