#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/engines/front.hpp>
#include <clespan/engines/label_index.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/engines/stencil.hpp>

namespace clespan {
namespace detail {

cl_uint checked_steps(const operation& op, std::string_view name, int steps);

/// The source as a plain uint32 buffer, not to be written. Throws argument_error if it holds a
/// value that is no label.
array_ref source_labels(const filter_call& call);

/// As filter_call::write_as() for uint32, but labels that `dst` cannot hold are an argument_error.
void write_labels(const filter_call& call, function_ref<void(const array_ref&)> fill,
                  const array_ref& other = {});

/// Clears the uint32 labels where `mask` is 0.
void keep_within(const operation& op, const array_ref& mask, const array_ref& labels);

void dilate_labels(const filter_call& call, cl_uint steps);

template <class Labels, class Dst>
filter_call begin_label_filter(std::string_view name, const Labels& src, const Dst& dst) {
  require_labels<Labels>();
  return begin_filter(name, src, dst);
}

}  // namespace detail

/// Grows the labels into the background by `radius` steps. In a step, each 0 takes the largest
/// label among its neighbours: 8 or 26 of them in the first, 4 or 6 in the second, and so on, which
/// makes an octagon of a point. Throws shape_error if the shapes differ, and argument_error for a
/// negative radius or label, or if `dst`'s type cannot hold the labels.
template <readable Labels, writable Dst>
void dilate_labels(const Labels& src, Dst&& dst, int radius = 2) {
  const detail::filter_call call = detail::begin_label_filter("dilate_labels", src, dst);
  detail::dilate_labels(call, detail::checked_steps(call.op, "radius", radius));
}

/// As above, into new uint32 labels.
template <readable Labels>
[[nodiscard]] auto dilate_labels(const Labels& src, int radius = 2) {
  auto dst = detail::create_result<std::uint32_t>("dilate_labels", src);
  clespan::dilate_labels(src, dst, radius);
  return dst;
}

/// As dilate_labels(), until no background is left. An image without labels stays 0.
template <readable Labels, writable Dst>
void extend_labeling_via_voronoi(const Labels& src, Dst&& dst) {
  detail::dilate_labels(detail::begin_label_filter("extend_labeling_via_voronoi", src, dst),
                        detail::every_step);
}

/// As above, into new uint32 labels.
template <readable Labels>
[[nodiscard]] auto extend_labeling_via_voronoi(const Labels& src) {
  auto dst = detail::create_result<std::uint32_t>("extend_labeling_via_voronoi", src);
  clespan::extend_labeling_via_voronoi(src, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/growth.ipp>
#endif
