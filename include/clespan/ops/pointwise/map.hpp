#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include <clespan/kernels/pointwise.hpp>
#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// Applies the function that `formula` defines to each pixel of the plain buffer `src`. `dst` may
/// be any array of its size.
CLESPAN_HOST_CONTROL inline void map_pixels(const operation& op, const kernel_source& formula,
                                            macros definitions, const array_ref& src,
                                            const array_ref& dst,
                                            std::initializer_list<argument> parameters = {}) {
  if (src.size() == 0) return;
  const std::size_t lanes = 16 / (std::max)(src.pixel_bytes(), dst.pixel_bytes());
  const std::size_t packs_per_item = op.tuning().for_cpu ? 4096 : 2;
  definitions.type("SRC", src.type).type("DST", dst.type).set("LANES", lanes);
  definitions.set("SRC_PACK", lanes * src.pixel_bytes()).set("DST_PACK", lanes * dst.pixel_bytes());
  definitions.set("PACKS_PER_ITEM", packs_per_item);
  compiled_program& program = op.build({&formula, &kernels::map_cl}, definitions);

  const auto fill = [&](const array_ref& out) {
    std::vector<argument> arguments{reads(src), writes(out), std::uint64_t{src.size()}};
    arguments.insert(arguments.end(), parameters);
    op.run(program, "map_pixels", divide_up(src.size(), op.tuning().group * packs_per_item * lanes),
           arguments);
  };
  const bool in_place = dst.is_plain() && src.memory == dst.memory && src.type == dst.type;
  if (in_place) {
    fill(dst);
  } else {
    op.write(dst, {&src}, fill);
  }
}

enum class rounding : std::uint8_t { toward_zero, to_nearest };

/// Copies the plain buffer `src` into an array of its size and any pixel type, saturating.
CLESPAN_HOST_CONTROL inline void convert_pixels(const operation& op, const array_ref& src,
                                                const array_ref& dst, rounding mode) {
  if (src.type == dst.type) {
    copy_pixels(op.line(), src, dst, op.name());
    return;
  }
  macros definitions;
  definitions.set("ROUNDS", mode == rounding::to_nearest);
  map_pixels(op, kernels::convert_cl, definitions, src, dst);
}

}  // namespace clespan::detail
