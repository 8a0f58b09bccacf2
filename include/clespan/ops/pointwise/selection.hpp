#pragma once

/// \file
/// Operations that choose each pixel from their inputs. Each writes `dst`, converting as copy()
/// does, or without one returns a new array of the input's type. All throw shape_error if the
/// shapes differ.

#include <limits>
#include <string_view>

#include <clespan/ops/pointwise/recipe.hpp>

namespace clespan {
namespace detail {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Converting keeps the order of values, so it can come before a choice by order; but NaN has none.
term make_extremum(const pointwise_call& call);

constexpr recipe extremum(std::string_view name, binary which) {
  return {name, make_extremum, {}, {}, which};
}

term make_clipped(const pointwise_call& call);

term make_masked(const pointwise_call& call);

term make_label_masked(const pointwise_call& call);

term make_replaced(const pointwise_call& call);

term make_looked_up(const pointwise_call& call);

term make_finite(const pointwise_call& call);

}  // namespace detail

/// The greater pixel, or the one that is not NaN. A new array has a type that holds both.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto maximum_images(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::common_for<Src0, Src1>>(
      detail::extremum("maximum_images", detail::binary::maximum), src0, src1, dst...);
}

/// The greater of `src` and `scalar`, or the one that is not NaN. An integer `dst` gets it
/// rounded to nearest.
template <readable Src, writable Dst>
void maximum_image_and_scalar(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(detail::extremum("maximum_image_and_scalar", detail::binary::maximum),
                          src, {scalar}, dst);
}

/// As above, into a new array of the type of `src`.
template <readable Src>
[[nodiscard]] auto maximum_image_and_scalar(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("maximum_image_and_scalar", src);
  clespan::maximum_image_and_scalar(src, dst, scalar);
  return dst;
}

/// The lesser pixel, or the one that is not NaN. A new array has a type that holds both.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto minimum_images(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::common_for<Src0, Src1>>(
      detail::extremum("minimum_images", detail::binary::minimum), src0, src1, dst...);
}

/// The lesser of `src` and `scalar`, or the one that is not NaN. An integer `dst` gets it
/// rounded to nearest.
template <readable Src, writable Dst>
void minimum_image_and_scalar(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(detail::extremum("minimum_image_and_scalar", detail::binary::minimum),
                          src, {scalar}, dst);
}

/// As above, into a new array of the type of `src`.
template <readable Src>
[[nodiscard]] auto minimum_image_and_scalar(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("minimum_image_and_scalar", src);
  clespan::minimum_image_and_scalar(src, dst, scalar);
  return dst;
}

/// Raises pixels to `min_intensity`, then lowers them to `max_intensity`. A NaN bound is no bound,
/// and a NaN pixel stays.
template <readable Src, writable Dst>
void clip(const Src& src, Dst&& dst, const detail::scalar& min_intensity = -detail::unbounded,
          const detail::scalar& max_intensity = detail::unbounded) {
  detail::pointwise<void>({"clip", detail::make_clipped}, src, {min_intensity, max_intensity}, dst);
}

/// As above, into a new array of the type of `src`.
template <readable Src>
[[nodiscard]] auto clip(const Src& src, const detail::scalar& min_intensity = -detail::unbounded,
                        const detail::scalar& max_intensity = detail::unbounded) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("clip", src);
  clespan::clip(src, dst, min_intensity, max_intensity);
  return dst;
}

/// `src` where `keep` is not 0, else 0.
template <readable Src, readable Keep, writable... Dst>
[[nodiscard]] auto mask(const Src& src, const Keep& keep, Dst&&... dst) {
  return detail::pairwise<detail::pixel_of<Src>>({"mask", detail::make_masked}, src, keep, dst...);
}

/// `src` where `labels` is `label`, else 0. Real labels need only be within 0.1 of it.
template <readable Src, readable Labels, writable Dst>
void mask_label(const Src& src, const Labels& labels, Dst&& dst, const detail::scalar& label = 1) {
  detail::require_same_rank<Src, Labels>();
  detail::pointwise<void>({"mask_label", detail::make_label_masked}, src,
                          {detail::term_of(labels), label}, dst);
}

/// As above, into a new array of the type of `src`.
template <readable Src, readable Labels>
[[nodiscard]] auto mask_label(const Src& src, const Labels& labels,
                              const detail::scalar& label = 1) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("mask_label", src);
  clespan::mask_label(src, labels, dst, label);
  return dst;
}

/// `src`, with `value_replacement` where it equals `value_to_replace`.
template <readable Src, writable Dst>
void replace_value(const Src& src, Dst&& dst, const detail::scalar& value_to_replace = 0,
                   const detail::scalar& value_replacement = 1) {
  detail::pointwise<void>({"replace_value", detail::make_replaced}, src,
                          {value_to_replace, value_replacement}, dst);
}

/// As above, into a new array of the type of `src`.
template <readable Src>
[[nodiscard]] auto replace_value(const Src& src, const detail::scalar& value_to_replace = 0,
                                 const detail::scalar& value_replacement = 1) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("replace_value", src);
  clespan::replace_value(src, dst, value_to_replace, value_replacement);
  return dst;
}

/// `table[src]`, with the index truncated and clamped to the table, which is read in raster order.
/// A new array has the table's type. Throws shape_error for an empty table.
template <readable Src, readable Table, writable... Dst>
[[nodiscard]] auto replace_values(const Src& src, const Table& table, Dst&&... dst) {
  return detail::pointwise<detail::pixel_of<Table>>({"replace_values", detail::make_looked_up}, src,
                                                    {detail::table_term(detail::ref_of(table))},
                                                    dst...);
}

/// `src`, with these values for NaN and the infinities. An infinite one stands for the largest
/// finite value of that sign.
template <readable Src, writable Dst>
void nan_to_num(const Src& src, Dst&& dst, const detail::scalar& nan = 0,
                const detail::scalar& posinf = detail::unbounded,
                const detail::scalar& neginf = -detail::unbounded) {
  detail::pointwise<void>({"nan_to_num", detail::make_finite}, src, {nan, posinf, neginf}, dst);
}

/// As above, into a new array of the type of `src`.
template <readable Src>
[[nodiscard]] auto nan_to_num(const Src& src, const detail::scalar& nan = 0,
                              const detail::scalar& posinf = detail::unbounded,
                              const detail::scalar& neginf = -detail::unbounded) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("nan_to_num", src);
  clespan::nan_to_num(src, dst, nan, posinf, neginf);
  return dst;
}

/// `src`, with 0 for NaN and the infinities.
template <readable Src, writable... Dst>
[[nodiscard]] auto undefined_to_zero(const Src& src, Dst&&... dst) {
  return detail::pointwise<detail::pixel_of<Src>>({"undefined_to_zero", detail::make_finite}, src,
                                                  {0, 0, 0}, dst...);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/selection.ipp>
#endif
