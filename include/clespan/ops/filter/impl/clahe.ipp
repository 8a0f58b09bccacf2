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

CLESPAN_DECL void equalise_bins(const operation& op, const array_ref& bins, const array_ref& out,
                                const clahe_options& options, double least, double width) {
  const auto side = static_cast<std::size_t>(options.tile_size);
  const auto [x, y, z] = xyz_of(bins.extents);
  const std::uint64_t row = (std::min)(x, side) * (std::min)(z, side);
  const std::uint64_t pixels = row * (std::min)(y, side);
  const pixel_type count = pixels <= UINT16_MAX ? pixel_type::uint16 : pixel_type::uint32;
  const std::size_t lanes =
      (std::min)(op.tuning().group, op.tuning().clahe_counter_bytes / 256 / facts(count).bytes);
  // Each strip counts a whole window first, but short ones keep more of the device busy.
  const std::size_t columns = divide_up(x, lanes) * z;
  const std::size_t strip =
      std::clamp<std::size_t>(y * columns / op.tuning().filling_groups, 1, 128);
  macros definitions = border_macros(border::nearest);
  definitions.type("SRC", bins.type)
      .type("DST", out.type)
      .type("WORK", out.type)
      .type("COUNT", count)
      .set("LANES", lanes);
  const volume_extents size = op.volume_of(bins);
  const auto real = [&](double value) { return pixel_argument(out.type, value); };
  op.run(
      op.build({&kernels::border_cl, &kernels::stencil_cl, &kernels::clahe_cl}, definitions),
      "clahe_equalise",
      {columns * divide_up(y, strip), op.tuning().group * (pixels + (strip * ((2 * row) + 256)))},
      {reads(bins), writes(out), vector_argument(int4{size.width, size.height, size.depth, 1}),
       static_cast<cl_int>(strip), cl_int{options.tile_size}, real(options.clip_limit * 255 / 256),
       real(least), real(width)});
}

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
    equalise_bins(op, bins, out, options, least, width);
    if (!bulk) return;
    const term pixel = finite_values(call.src);
    const term is_outlier = pixel < (options.minimum_intensity ? all : found).least ||
                            pixel > (options.maximum_intensity ? all : found).greatest;
    store(op, formula(out.type, "a ? b : c", {is_outlier, convert(pixel, out.type), out}), out);
  });
}

}  // namespace clespan::detail
