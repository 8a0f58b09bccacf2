#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/ops/filter/stencil.hpp>
#include <clespan/ops/label/front.hpp>
#include <clespan/ops/label/index.hpp>
#include <clespan/ops/reduce/range.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline cl_uint checked_steps(const operation& op, std::string_view name,
                                                  int steps) {
  if (steps < 0) {
    fail<argument_error>({op.name(), ": ", name, " is ", steps, ", but must not be negative"});
  }
  return static_cast<cl_uint>(steps);
}

/// The source as a plain uint32 buffer, not to be written. Throws argument_error if it holds a
/// value that is no label.
CLESPAN_HOST_CONTROL inline array_ref source_labels(const filter_call& call) {
  const pixel_facts& of = facts(call.src.type);
  if (call.src.type == pixel_type::uint32) return call.src;
  if (of.is_signed || of.bytes == 8) {
    const term invalid = formula(pixel_type::uint8, "(ulong)a >> 32 != 0", {call.src});
    if (range_of<std::uint8_t>(call.op, invalid).greatest != 0) fail_invalid_label(call.op);
  }
  return stored(call.op, convert(call.src, pixel_type::uint32));
}

/// As filter_call::write_as() for uint32, but labels that `dst` cannot hold are an argument_error.
CLESPAN_HOST_CONTROL inline void write_labels(const filter_call& call,
                                              function_ref<void(const array_ref&)> fill,
                                              const array_ref& other = {}) {
  const auto checked_fill = [&](const array_ref& labels) {
    fill(labels);
    if (most_labels(call.dst.type) < UINT32_MAX) {
      require_label_fits(call.op, range_of<std::uint32_t>(call.op, labels).greatest, call.dst.type);
    }
  };
  call.write_as(pixel_type::uint32, rounding::toward_zero, checked_fill, other);
}

/// Clears the uint32 labels where `mask` is 0.
CLESPAN_HOST_CONTROL inline void keep_within(const operation& op, const array_ref& mask,
                                             const array_ref& labels) {
  store(op, formula(pixel_type::uint32, "a != 0 ? b : 0", {mask, labels}), labels);
}

CLESPAN_HOST_CONTROL inline void dilate_labels(const filter_call& call, cl_uint steps) {
  write_labels(call, [&](const array_ref& labels) {
    copy_pixels(call.op.line(), source_labels(call), labels, call.op.name());
    grow_labels(call.op, labels, steps);
  });
}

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
