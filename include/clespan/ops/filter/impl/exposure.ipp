#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <clespan/engines/border.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/engines/sort.hpp>
#include <clespan/engines/threshold.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/filter.hpp>
#include <clespan/ops/filter/exposure.hpp>

namespace clespan::detail {

inline constexpr int most_adaptive_bins = 2048;

/// By adaptive_histograms.cl, of uint16 levels into floats.
CLESPAN_DECL array_ref equalized_levels(const operation& op, const array_ref& levels,
                                        const int4& side, const adapthist_options& options) {
  const int4 size = op.squeezed_volume_of(levels);
  int4 tiles{};
  std::size_t all_tiles = 1;
  double tile_pixels = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    tiles.at(axis) = ((size.at(axis) - 1) / side.at(axis)) + 1;
    all_tiles *= static_cast<std::size_t>(tiles.at(axis));
    tile_pixels *= side.at(axis);
  }
  if (tile_pixels > INT32_MAX)
    fail<argument_error>(
        {op.name(), ": a tile has ", tile_pixels, " pixels, but may have ", INT32_MAX});
  const std::size_t stretch = op.tuning().flood_block;
  compiled_program& program = op.build(
      {&kernels::border_cl, &kernels::adaptive_histograms_cl},
      border_macros(border::mirror).set("MOST_BINS", most_adaptive_bins).set("STRETCH", stretch));
  const array_ref maps =
      op.zeros(pixel_type::uint32, all_tiles * static_cast<std::size_t>(options.nbins));
  const auto parts = static_cast<cl_uint>(std::ceil(tile_pixels / 16384));
  op.run(program, "count_tile_levels", all_tiles * parts,
         {reads(levels), vector_argument(size), vector_argument(side), vector_argument(tiles),
          options.nbins, parts, writes(maps)});
  const double limit = options.clip_limit > 0
                           ? std::clamp(options.clip_limit * tile_pixels, 1.0, tile_pixels)
                           : tile_pixels;
  op.run(program, "map_tile_levels", all_tiles,
         {writes(maps), options.nbins, static_cast<cl_uint>(limit)});
  array_ref blended = op.temporary(pixel_type::float32, levels.extents);
  op.run(program, "blend_tile_maps",
         divide_up(levels.extents.back(), stretch) * (levels.size() / levels.extents.back()),
         {reads(levels), vector_argument(size), vector_argument(side), vector_argument(tiles),
          options.nbins, reads(maps), writes(blended)});
  return blended;
}

CLESPAN_DECL void equalize_adapthist(const filter_call& call,
                                     std::span<const std::int64_t> kernel_size,
                                     const adapthist_options& options) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  if (std::isnan(options.clip_limit) || options.clip_limit < 0 || options.nbins < 2 ||
      options.nbins > most_adaptive_bins) {
    fail<argument_error>({op.name(), ": clip_limit is ", options.clip_limit, " and nbins ",
                          options.nbins, ", but they must be at least 0, and from 2 to ",
                          most_adaptive_bins});
  }
  int4 side{1, 1, 1, 1};
  const std::vector<std::int64_t> sizes = call.kept(kernel_size);
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] < 0 || sizes[axis] > 1'000'000)
      fail<argument_error>(
          {op.name(), ": kernel_size is ", sizes[axis], ", but must be from 0 to 1000000"});
    side.at(sizes.size() - 1 - axis) =
        sizes[axis] > 0
            ? static_cast<cl_int>(sizes[axis])
            : static_cast<cl_int>((std::max)(call.src.extents[axis] / 8, std::size_t{1}));
  }
  const value_range range = finite_range_of(op, call.src);
  const double span = range.greatest.real - range.least.real;
  if (span == 0) {
    store(op, call.src, call.dst);
    return;
  }
  const pixel_type real = call.src.pixel_bytes() > 2 ? widest_real(op) : pixel_type::float32;
  const term place = (convert(call.src, real) - range.least.real) * (16383 / span);
  const array_ref levels = stored(
      op, formula(pixel_type::uint16,
                  "a != a ? 65535 : a >= 16383 ? 16383 : a > 0 ? (int)rint(a) : 0", {place}));
  const array_ref blended = equalized_levels(op, levels, side, options);
  const value_range own = finite_range_of(op, blended);
  const double scale =
      own.greatest.real > own.least.real ? span / (own.greatest.real - own.least.real) : 0;
  store(op, ((convert(blended, call.real_type()) - own.least.real) * scale) + range.least.real,
        call.dst);
}

/// For each value of an image with few, from the least on, what it becomes.
CLESPAN_DECL std::vector<double> matched_values(const counted_image& image,
                                                const counted_image& reference) {
  const pixel_counts own = count_values(image);
  const pixel_counts others = count_values(reference);
  const double scale =
      static_cast<double>(std::accumulate(others.begin(), others.end(), std::uint64_t{0})) /
      static_cast<double>(std::accumulate(own.begin(), own.end(), std::uint64_t{0}));
  std::vector<double> values;
  double passed = 0;
  std::size_t lower = 0;
  std::size_t upper = 0;
  auto up_to = static_cast<double>(others[0]);
  for (const std::uint64_t count : own) {
    passed += static_cast<double>(count);
    while (up_to < passed * scale && upper + 1 < others.size()) {
      lower = upper++;
      while (others[upper] == 0) ++upper;
      up_to += static_cast<double>(others[upper]);
    }
    const double short_of =
        (std::max)(up_to - (passed * scale), 0.0) / static_cast<double>(others[upper]);
    values.push_back(reference.finite_range.least.real + static_cast<double>(upper) -
                     (short_of * static_cast<double>(upper - lower)));
  }
  return values;
}

CLESPAN_DECL void match_histograms(call& call, const term& reference) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  const array_ref& src = call.src();
  const array_ref model = call.input("reference", reference);
  const auto numbers_in = [&](const array_ref& pixels) {
    return static_cast<std::size_t>(is_real(pixels.type) ? real_sum(op, term(pixels) == pixels)
                                                         : static_cast<double>(pixels.size()));
  };
  if (src.size() == 0) return;
  const std::size_t model_count = numbers_in(model);
  if (model_count == 0)
    fail<argument_error>({op.name(), ": the reference has no pixel that is a number"});
  const pixel_type real = op.working_real(src.type, dst.type);
  if (src.pixel_bytes() <= 2 && model.pixel_bytes() <= 2) {
    const counted_image image = counted(op, src);
    const array_ref values = upload_reals(op, real, matched_values(image, counted(op, model)));
    store(op,
          formula(real, "a[b - c]",
                  {table_term(values), src, convert(image.finite_range.least, src.type)}),
          dst);
    return;
  }
  array_ref others = stored(op, sort_keys(model));
  sort_by_keys(op, others, nullptr, 8 * others.pixel_bytes());
  array_ref own = stored(op, sort_keys(src));
  array_ref places = op.temporary(pixel_type::uint32, own.extents);
  store(op, index_term(), places);
  sort_by_keys(op, own, &places, 8 * own.pixel_bytes());
  const array_ref values = stored(op, convert(pixels_of_keys(others, model.type), real));
  const auto own_count = static_cast<cl_uint>(numbers_in(src));
  const std::size_t block = op.tuning().list_block;
  write_result(op, dst, real, rounding::to_nearest, [&](const array_ref& out) {
    op.run(op.build({&kernels::match_histograms_cl}, macros()
                                                         .type("OWN", own.type)
                                                         .type("OTHER", others.type)
                                                         .type("REAL", real)
                                                         .set("LIST_BLOCK", block)),
           "match_sorted", divide_up(own.size(), block),
           {reads(own), reads(places), static_cast<cl_uint>(own.size()), own_count, reads(others),
            reads(values), static_cast<cl_uint>(model_count), writes(out)});
  });
}

}  // namespace clespan::detail
