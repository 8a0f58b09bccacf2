#pragma once

/// \file
/// Named comparisons and logic. Each operation writes `dst`, or without one returns a new uint8
/// array. Integers compare exactly. All throw shape_error if the shapes differ.

#include <cstdint>
#include <string_view>

#include <clespan/ops/pointwise/recipe.hpp>

namespace clespan {
namespace detail {

inline term make_comparison(const pointwise_call& call) {
  return compare(call.how.relation, call[0], call[1]);
}

constexpr recipe comparison(std::string_view name, binary relation) {
  return {name, make_comparison, {}, {}, relation};
}

term make_logic(const pointwise_call& call);

}  // namespace detail

/// 1 where `src0 == src1`, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto equal(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>(detail::comparison("equal", detail::binary::equal), src0,
                                        src1, dst...);
}

/// 1 where `src == scalar`, else 0.
template <readable Src, writable Dst>
void equal_constant(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(detail::comparison("equal_constant", detail::binary::equal), src,
                          {scalar}, dst);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto equal_constant(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<std::uint8_t>("equal_constant", src);
  clespan::equal_constant(src, dst, scalar);
  return dst;
}

/// 1 where `src0 != src1`, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto not_equal(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>(detail::comparison("not_equal", detail::binary::not_equal),
                                        src0, src1, dst...);
}

/// 1 where `src != scalar`, else 0.
template <readable Src, writable Dst>
void not_equal_constant(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(detail::comparison("not_equal_constant", detail::binary::not_equal), src,
                          {scalar}, dst);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto not_equal_constant(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<std::uint8_t>("not_equal_constant", src);
  clespan::not_equal_constant(src, dst, scalar);
  return dst;
}

/// 1 where `src0 > src1`, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto greater(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>(detail::comparison("greater", detail::binary::greater),
                                        src0, src1, dst...);
}

/// 1 where `src > scalar`, else 0.
template <readable Src, writable Dst>
void greater_constant(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(detail::comparison("greater_constant", detail::binary::greater), src,
                          {scalar}, dst);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto greater_constant(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<std::uint8_t>("greater_constant", src);
  clespan::greater_constant(src, dst, scalar);
  return dst;
}

/// 1 where `src0 >= src1`, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto greater_or_equal(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>(
      detail::comparison("greater_or_equal", detail::binary::greater_or_equal), src0, src1, dst...);
}

/// 1 where `src >= scalar`, else 0.
template <readable Src, writable Dst>
void greater_or_equal_constant(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(
      detail::comparison("greater_or_equal_constant", detail::binary::greater_or_equal), src,
      {scalar}, dst);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto greater_or_equal_constant(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<std::uint8_t>("greater_or_equal_constant", src);
  clespan::greater_or_equal_constant(src, dst, scalar);
  return dst;
}

/// 1 where `src0 < src1`, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto smaller(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>(detail::comparison("smaller", detail::binary::less), src0,
                                        src1, dst...);
}

/// 1 where `src < scalar`, else 0.
template <readable Src, writable Dst>
void smaller_constant(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(detail::comparison("smaller_constant", detail::binary::less), src,
                          {scalar}, dst);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto smaller_constant(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<std::uint8_t>("smaller_constant", src);
  clespan::smaller_constant(src, dst, scalar);
  return dst;
}

/// 1 where `src0 <= src1`, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto smaller_or_equal(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>(
      detail::comparison("smaller_or_equal", detail::binary::less_or_equal), src0, src1, dst...);
}

/// 1 where `src <= scalar`, else 0.
template <readable Src, writable Dst>
void smaller_or_equal_constant(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(
      detail::comparison("smaller_or_equal_constant", detail::binary::less_or_equal), src, {scalar},
      dst);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto smaller_or_equal_constant(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<std::uint8_t>("smaller_or_equal_constant", src);
  clespan::smaller_or_equal_constant(src, dst, scalar);
  return dst;
}

/// 1 where both are other than 0, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto binary_and(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>({"binary_and", detail::make_logic, {}, "a && b"}, src0,
                                        src1, dst...);
}

/// 1 where either is other than 0, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto binary_or(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>({"binary_or", detail::make_logic, {}, "a || b"}, src0, src1,
                                        dst...);
}

/// 1 where exactly one is other than 0, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto binary_xor(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>({"binary_xor", detail::make_logic, {}, "a != b"}, src0,
                                        src1, dst...);
}

/// 1 where `src1` is 0 and `src0` is other than 0, else 0.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto binary_subtract(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<std::uint8_t>({"binary_subtract", detail::make_logic, {}, "a && !b"},
                                        src0, src1, dst...);
}

/// 1 where `src` is 0, else 0.
template <readable Src, writable... Dst>
[[nodiscard]] auto binary_not(const Src& src, Dst&&... dst) {
  return detail::pointwise<std::uint8_t>(detail::comparison("binary_not", detail::binary::equal),
                                         src, {0}, dst...);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/comparison.ipp>
#endif
