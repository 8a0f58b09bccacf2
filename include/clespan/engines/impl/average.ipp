#pragma once

#include <clespan/engines/average.hpp>
#include <clespan/frame/call.hpp>

namespace clespan::detail {

CLESPAN_DECL void write_averages(const operation& op, const array_ref& src, const array_ref& dst,
                                 pixel_type real, function_ref<void(const array_ref&)> fill) {
  const auto is_wide_integer = [](const array_ref& array) {
    return !facts(array.type).is_real && array.pixel_bytes() >= 4;
  };
  if (real != pixel_type::float32 || !is_wide_integer(src) || !is_wide_integer(dst) ||
      src.size() == 0) {
    write_result(op, dst, real, rounding::to_nearest, fill, {&src});
    return;
  }
  const array_ref means = op.temporary(real, src.extents);
  fill(means);
  const term pixel = convert(src, real);
  const term is_unchanged = magnitude(term(means) - pixel) <= magnitude(pixel) * 0x1p-22F;
  store(op, choose(is_unchanged, convert(src, dst.type), convert(means, dst.type)), dst);
}

}  // namespace clespan::detail
