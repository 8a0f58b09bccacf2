#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>

#include <clespan/expr/evaluation.hpp>
#include <clespan/frame/call.hpp>

namespace clespan::detail {

CLESPAN_DECL void write_result(const operation& op, const array_ref& dst, pixel_type type,
                               rounding mode, function_ref<void(const array_ref&)> fill,
                               std::initializer_list<const array_ref*> also_read) {
  if (dst.size() == 0) return;
  bool direct = type == dst.type && dst.is_plain();
  for (const array_ref& input : op.inputs()) direct = direct && !may_overlap(input, dst);
  for (const array_ref* input : also_read) direct = direct && !may_overlap(*input, dst);
  if (direct) {
    fill(dst);
    return;
  }
  const array_ref draft = op.temporary(type, dst.extents);
  fill(draft);
  convert_pixels(op, draft, dst, mode);
}

CLESPAN_DECL call::call(std::string_view name, const term& src, std::span<const array_ref> inputs,
                        const array_ref* given, pixel_type result_type)
    : op(name, given != nullptr ? *given : src.anchor(), inputs),
      values_(src),
      given_(given),
      dst_type_(given != nullptr ? given->type : result_type) {}

CLESPAN_DECL const array_ref& call::src() {
  if (src_.extents.empty()) src_ = input("src", values_);
  return src_;
}

CLESPAN_DECL void call::for_each_frame(
    function_ref<void(const array_ref& src, const array_ref& dst)> work) {
  const array_ref& out = dst();
  if (!has_frames()) {
    work(src(), out);
    return;
  }
  const array_ref in = may_overlap(src(), out) ? duplicate(op.line(), src(), op.name()) : src();
  for (std::size_t frame = 0; frame < frames(); ++frame) {
    work(frame_of(in, frame), slice_of(out, 0, frame));
  }
}

CLESPAN_DECL array_ref call::input(std::string_view name, const term& values) const {
  if (values.node().kind == term_role::pixels) return op.input(name, values.node().array);
  return stored(op, values);
}

CLESPAN_DECL array_ref call::input_like_src(std::string_view name, const term& values) const {
  if (is_extended() && values.extents() != extents())
    return mixed->extended(mixed->user().input_like_src(name, values));
  require_shape(op.name(), name, values.extents(), extents());
  return input(name, values);
}

CLESPAN_DECL const array_ref& call::dst(const dims& shape) {
  if (!dst_) dst_ = given_ != nullptr ? *given_ : op.temporary(dst_type_, shape);
  require_shape(op.name(), "dst", dst_->extents, shape);
  return *dst_;
}

CLESPAN_DECL const array_ref& call::dst() { return dst_ ? *dst_ : dst(extents()); }

CLESPAN_DECL void call::also_writes(const array_ref& output) {
  if (is_extended()) mixed->take_no_reach();
  outputs_.push_back(output);
}

CLESPAN_DECL bool call::is_extended() const { return mixed != nullptr && &mixed->user() != this; }

CLESPAN_DECL void call::reaches(std::span<const double> radii, border mode) {
  reach_ = {reach_kind::local, dims(extents().size())};
  for (std::size_t axis = 0; axis < reach_.pixels.size(); ++axis) {
    const auto pixels = convert_pixel<std::size_t>(radii[radii.size() == 1 ? 0 : axis]);
    const bool wraps = mixed == nullptr && pixels > 0 && mode == border::wrap;
    reach_.pixels[axis] = wraps ? whole_axis : pixels;
  }
  if (mixed != nullptr) mixed->take_reach(reach_.pixels);
}

CLESPAN_DECL void call::takes_extremes_in_turn() const {
  if (mixed != nullptr) mixed->reflects_for_nearest = true;
}

CLESPAN_DECL void call::needs_whole_image() {
  if (mixed != nullptr) mixed->take_no_reach();
  reach_ = {reach_kind::whole_image};
}

CLESPAN_DECL void call::depends_on_position() {
  if (mixed != nullptr) mixed->take_no_reach();
  reach_ = {reach_kind::position};
}

CLESPAN_DECL const array_ref& call::copied() {
  return values_.node().kind == term_role::pixels ? values_.node().array : src();
}

CLESPAN_DECL void call::copies_box(const dims& origin, const dims& shape) {
  part_read_ = box_of(copied(), origin, shape, op.name());
}

CLESPAN_DECL void call::copies_plane(std::size_t axis, std::size_t index) {
  if (extents().size() == 3) {
    part_read_ = slice_of(copied(), axis, index);
  } else {
    part_read_ = copied();
    part_written_ = slice_of(dst(), axis, index);
  }
}

CLESPAN_DECL array_ref call::finish() {
  if (reach_observer* observer = reach_observer::current()) {
    if (dst_) outputs_.push_back(part_written_.value_or(*dst_));
    if (part_read_) {
      const reach pointwise{reach_kind::local};
      if (values_.node().kind != term_role::pixels) {
        observer->stepped(op.name(), op.inputs(), {&src_, 1}, pointwise);
      }
      observer->stepped(op.name(), {&*part_read_, 1}, outputs_, pointwise);
    } else {
      observer->stepped(op.name(), op.inputs(), outputs_, reach_);
    }
  }
  return dst_ ? *dst_ : array_ref();
}

}  // namespace clespan::detail
