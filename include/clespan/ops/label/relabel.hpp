#pragma once

#include <cstdint>

#include <clespan/engines/scatter.hpp>
#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/label/per_object.hpp>

namespace clespan {
namespace detail {

struct renumbering {
  void operator()(const operation& op, const label_index& index, const array_ref& dst) const;
};

struct overlay {
  array_ref above;

  void operator()(const operation& op, const label_index& lower, const array_ref& dst) const;
};

array_ref flag_existing_labels(const array_ref& labels, const sized_output& output);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/relabel.ipp>
#endif
