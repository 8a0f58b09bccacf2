#pragma once

#include <cstddef>
#include <optional>

#include <clespan/frame/frame_loop.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_frames(std::string_view name, const dims& extents, std::size_t frames) {
  if (extents[0] != frames) {
    fail<shape_error>(
        {name, ": the first input has ", frames, " frames, but another array has ", extents[0]});
  }
}

CLESPAN_DECL term frame_choice::of(const term& input) const {
  if (input.node().has_frames) {
    require_frames(name, input.extents(), frames);
    return frame ? term(slice_of(input.node().array, 0, *frame)) : input;
  }
  if (frame || input.is_scalar()) return input;
  const array_ref shared =
      input.node().kind == term_role::pixels ? input.node().array : materialize(input);
  dims extents = shared.extents;
  extents.insert(extents.begin(), 1);
  return reshape_of(shared.is_contiguous() ? shared : duplicate(shared.home(), shared, name),
                    extents);
}

CLESPAN_DECL bool frame_loop::is_one_call() const {
  const dims& extents = src.extents();
  const bool has_planes = extents.size() == 3 && extents[0] > 1 && extents[1] > 1 && extents[2] > 1;
  return calls == frame_calls::one || (calls == frame_calls::one_for_planes && has_planes);
}

CLESPAN_DECL void frame_loop::fill(const array_ref& stack, std::size_t first) const {
  for (std::size_t frame = first; frame < frames(); ++frame) {
    const array_ref dst = slice_of(stack, 0, frame);
    run({name, frames(), frame}, &dst);
  }
}

CLESPAN_DECL array_ref frame_loop::into_new(pixel_type type, std::size_t rank) const {
  if (is_one_call()) return run({name, frames(), std::nullopt}, nullptr);
  const stream line = src.anchor().home();
  if (frames() == 0) {
    return allocate(line, type, src.extents().size() == rank + 1 ? src.extents() : dims(rank + 1),
                    name);
  }
  const array_ref first = run({name, frames(), 0}, nullptr);
  dims extents = first.extents;
  extents.insert(extents.begin(), frames());
  array_ref stack = allocate(line, type, extents, name);
  copy_pixels(line, first, slice_of(stack, 0, 0), name);
  fill(stack, 1);
  return stack;
}

CLESPAN_DECL void frame_loop::into(const array_ref& dst) const {
  require_frames(name, dst.extents, frames());
  if (is_one_call()) {
    run({name, frames(), std::nullopt}, &dst);
    return;
  }
  // A frame of dst may be a later frame of an input.
  const array_ref draft = duplicate(dst.home(), dst, name);
  fill(draft, 0);
  copy_pixels(dst.home(), draft, dst, name);
}

}  // namespace clespan::detail
