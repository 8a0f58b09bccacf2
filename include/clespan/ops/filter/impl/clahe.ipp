#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/filter/clahe.hpp>

namespace clespan::detail {

CLESPAN_DECL void filter_clahe(const filter_call& call, const clahe_range& range,
                               const clahe_options& options) {
  const operation& op = call.op;
  const bool has_limit = options.clip_limit >= 0;
  if (options.tile_size < 1 || !has_limit) {
    fail<argument_error>({op.name(), ": tile_size is ", options.tile_size, " and clip_limit ",
                          options.clip_limit, ", but they must be at least 1 and 0"});
  }
  const double least = range.origin_value + range.least;
  if (!std::isfinite(range.width) || range.width < 0) {
    fail<argument_error>({op.name(), ": the intensities from ", least, " to ", least + range.width,
                          " are not a finite, rising range"});
  }
  std::uint64_t pixels = 1;
  for (const std::size_t extent : call.src.extents) {
    pixels *= (std::min)(extent, static_cast<std::size_t>(options.tile_size));
  }
  require_few(op, pixels, "pixels");

  call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& out) {
    const auto real = [&](double value) { return pixel_argument(out.type, value); };
    const array_ref bins = op.temporary(pixel_type::uint8, out.extents);
    stencil(op, call.src, {&kernels::clahe_cl, bins.type, out.type}, {})
        .run("clahe_bins", bins, 1, {range.origin, real(range.least), real(range.width)});
    const std::size_t at_once = (std::min)(std::size_t{256}, 4096 / op.tuning().group);  // 16 KiB
    stencil_program program{&kernels::clahe_cl, out.type, out.type};
    program.definitions.set("BINS_AT_ONCE", at_once);
    stencil(op, bins, program, {})
        .run("clahe_equalise", out, (pixels + at_once) * (256 / at_once),
             {cl_int{options.tile_size}, real(options.clip_limit * 255 / 256), real(least),
              real(range.width)});
  });
}

}  // namespace clespan::detail
