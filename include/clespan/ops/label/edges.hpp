#pragma once

#include <cstdint>

#include <clespan/engines/label_index.hpp>
#include <clespan/engines/stencil.hpp>

namespace clespan {
namespace detail {

void mark_label_edges(const filter_call& call, bool keeps_labels);

}  // namespace detail

/// 1 for the pixels that share a face with another label, else 0: both sides of a boundary, the
/// background's too. The edge of the image is no boundary. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void detect_label_edges(const Src& src, Dst&& dst) {
  detail::require_labels<Src>();
  detail::mark_label_edges(detail::begin_filter("detect_label_edges", src, dst), false);
}
/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto detect_label_edges(const Src& src) {
  auto dst = detail::create_result<std::uint8_t>("detect_label_edges", src);
  clespan::detect_label_edges(src, dst);
  return dst;
}

/// The labels where detect_label_edges() is 1, and 0 elsewhere. Throws shape_error if the shapes
/// differ, and argument_error if `dst`'s type cannot hold the labels.
template <readable Src, writable Dst>
void reduce_labels_to_label_edges(const Src& src, Dst&& dst) {
  detail::require_labels<Src>();
  detail::mark_label_edges(detail::begin_filter("reduce_labels_to_label_edges", src, dst), true);
}
/// As above, into a new array of the labels' type.
template <readable Src>
[[nodiscard]] auto reduce_labels_to_label_edges(const Src& src) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("reduce_labels_to_label_edges", src);
  clespan::reduce_labels_to_label_edges(src, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/edges.ipp>
#endif
