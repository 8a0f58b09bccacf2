#pragma once

#include <string_view>

#include <clespan/ops/layout/reorder.hpp>
#include <clespan/ops/matrix/multiply.hpp>

namespace clespan {
namespace detail {

/// Joins each entry with its mirror image; binary::add stands for their mean.
void symmetrize(std::string_view name, const array_ref& src, const array_ref& dst, binary join);

}  // namespace detail

/// The lesser of each entry and its mirror image, or the one that is not NaN. Throws shape_error
/// unless both matrices are square and of one shape.
template <readable Src, writable Dst>
void symmetric_minimum_matrix(const Src& src, Dst&& dst) {
  detail::require_matrices<Src, Dst>();
  detail::symmetrize("symmetric_minimum_matrix", detail::ref_of(src), detail::ref_of(dst),
                     detail::binary::minimum);
}

/// As above, into a new array of the input's type.
template <readable Src>
[[nodiscard]] auto symmetric_minimum_matrix(const Src& src) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("symmetric_minimum_matrix", src);
  clespan::symmetric_minimum_matrix(src, dst);
  return dst;
}

/// The greater of each entry and its mirror image, by the same rules as symmetric_minimum_matrix().
template <readable Src, writable Dst>
void symmetric_maximum_matrix(const Src& src, Dst&& dst) {
  detail::require_matrices<Src, Dst>();
  detail::symmetrize("symmetric_maximum_matrix", detail::ref_of(src), detail::ref_of(dst),
                     detail::binary::maximum);
}

/// As above, into a new array of the input's type.
template <readable Src>
[[nodiscard]] auto symmetric_maximum_matrix(const Src& src) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("symmetric_maximum_matrix", src);
  clespan::symmetric_maximum_matrix(src, dst);
  return dst;
}

/// The mean of each entry and its mirror image. Throws as symmetric_minimum_matrix() does.
template <readable Src, writable Dst>
void symmetric_mean_matrix(const Src& src, Dst&& dst) {
  detail::require_matrices<Src, Dst>();
  detail::symmetrize("symmetric_mean_matrix", detail::ref_of(src), detail::ref_of(dst),
                     detail::binary::add);
}

/// As above, into a new array of float, or of double for double entries.
template <readable Src>
[[nodiscard]] auto symmetric_mean_matrix(const Src& src) {
  auto dst = detail::create_result<detail::real_for<Src>>("symmetric_mean_matrix", src);
  clespan::symmetric_mean_matrix(src, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/matrix/impl/symmetric.ipp>
#endif
