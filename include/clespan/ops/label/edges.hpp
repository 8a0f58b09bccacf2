#pragma once

#include <cstdint>

#include <clespan/ops/filter/stencil.hpp>
#include <clespan/ops/label/index.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void mark_label_edges(const filter_call& call, bool keeps_labels) {
  if (keeps_labels && most_labels(call.dst.type) < most_labels(call.src.type)) {
    require_label_fits(call.op, label_index(call.op, call.src).highest(), call.dst.type);
  }
  filter_neighbours(call,
                    {&kernels::label_edges_cl, keeps_labels ? call.src.type : pixel_type::uint8},
                    "mark_label_edges", rounding::toward_zero, {},
                    {call.reach(connectivity::sphere), cl_int{keeps_labels}, cl_int{0}});
}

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
