#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <clespan/engines/footprint.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/ops/filter/clahe.hpp>
#include <clespan/ops/filter/impl/outliers.hpp>

namespace clespan::detail {

CLESPAN_DECL void clahe(const filter_call& call, const clahe_options& options) {
  const operation& op = call.op;
  const bool has_limit = options.clip_limit >= 0;
  if (options.tile_size < 1 || !has_limit) {
    fail<argument_error>({op.name(), ": tile_size is ", options.tile_size, " and clip_limit ",
                          options.clip_limit, ", but they must be at least 1 and 0"});
  }
  const bool is_given = options.minimum_intensity && options.maximum_intensity;
  if (is_given) {
    call.user->reaches(options.tile_size - 1);  // at an edge, all of the window lies to one side
  } else {
    call.user->needs_whole_image();
  }
  const value_range all = is_given ? value_range{0, 0} : finite_range_of(op, call.src);
  const std::optional<value_range> bulk = range_without_outliers(op, call.src, all);
  const value_range found = bulk.value_or(all);
  const double least = options.minimum_intensity.value_or(found.least.real);
  const double width = options.maximum_intensity.value_or(found.greatest.real) - least;
  // The bins are measured from a pixel, so that wide integers lose nothing.
  const argument origin =
      visit_pixel_type(call.src.type, [&]<class T>(T) { return argument(found.least.as<T>()); });
  if (!std::isfinite(width) || width < 0) {
    fail<argument_error>({op.name(), ": the intensities from ", least, " to ", least + width,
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
        .run("clahe_bins", bins, 1, {origin, real(least - found.least.real), real(width)});
    const std::size_t at_once =
        (std::min)(std::size_t{256}, op.tuning().clahe_counters / op.tuning().group);
    stencil_program program{&kernels::clahe_cl, out.type, out.type};
    program.definitions.set("BINS_AT_ONCE", at_once);
    stencil(op, bins, program, {})
        .run("clahe_equalise", out, (pixels + at_once) * (256 / at_once),
             {cl_int{options.tile_size}, real(options.clip_limit * 255 / 256), real(least),
              real(width)});
    if (!bulk) return;
    const term pixel = finite_values(call.src);
    const term is_outlier = pixel < (options.minimum_intensity ? all : found).least ||
                            pixel > (options.maximum_intensity ? all : found).greatest;
    store(op, formula(out.type, "a ? b : c", {is_outlier, convert(pixel, out.type), out}), out);
  });
}

}  // namespace clespan::detail
