#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <clespan/engines/missing.hpp>
#include <clespan/engines/rank_planes.hpp>
#include <clespan/engines/run_extremes.hpp>
#include <clespan/ops/filter/impl/median_network.hpp>
#include <clespan/ops/filter/rank.hpp>

namespace clespan::detail {

/// The network for a box of 3x3, 5x5 or 3x3x3 pixels; null for any other footprint.
CLESPAN_DECL const std::string* network_for(const footprint& area) {
  const auto [x, y, z] = area.radii;
  if (!area.is_box || x != y || x == 0 || x + z > 2) return nullptr;
  // Never destroyed, since a static object's destructor may still filter.
  static const auto* const networks = new std::array<std::string, 3>{
      median_network(1, 0).code(), median_network(2, 0).code(), median_network(1, 1).code()};
  return &(*networks)[z == 1 ? 2 : x == 2 ? 1 : 0];
}

/// As the offset_run of rank.cl.
CLESPAN_DECL array_ref upload_runs(const operation& op, const run_list& runs) {
  std::vector<cl_int> table;
  for (const element_run& run : runs)
    table.insert(table.end(), {run.first, run.last, run.dy, run.dz, run.times});
  return upload(op.line(), table, op.name());
}

CLESPAN_DECL stencil_program ranks_of(pixel_type type) {
  return {&kernels::rank_cl, type, pixel_type::float32, {&kernels::order_keys_cl}};
}

/// Batcher's odd-even merge sort, as rank_sorting.cl takes it.
CLESPAN_DECL std::string exchanges_to_sort(std::size_t count) {
  std::string list;
  for (std::size_t sorted = 1; sorted < count; sorted *= 2) {
    for (std::size_t gap = sorted; gap > 0; gap /= 2) {
      for (std::size_t low = gap % sorted; low + gap < count; ++low) {
        const bool is_first_of_pair = (low - (gap % sorted)) / gap % 2 == 0;
        if (is_first_of_pair && low / (2 * sorted) == (low + gap) / (2 * sorted))
          append_text(list, {"EXCHANGE(", low, ",", low + gap, ")"});
      }
    }
  }
  return list;
}

CLESPAN_DECL stencil_program sorting_program(pixel_type type, const std::vector<int4>& rows,
                                             std::uint64_t rank) {
  std::string offsets;
  for (const int4& row : rows) {
    for (cl_int dx = -row[0]; dx <= row[0]; ++dx)
      append_text(offsets, {"{", dx, ",", row[1], ",", row[2], "},"});
  }
  stencil_program program = ranks_of(type);
  program.kernels = &kernels::rank_sorting_cl;
  program.definitions.set("COUNT", pixels_in(rows)).set("OFFSETS", offsets).set("RANK", rank);
  program.definitions.set("EXCHANGES", exchanges_to_sort(pixels_in(rows)));
  return program;
}

CLESPAN_DECL std::uint64_t wanted_rank::among(const operation& op, std::uint64_t pixels) const {
  if (kind == rank_kind::median) return pixels / 2;
  if (kind == rank_kind::percentile) {
    if (std::isnan(percentile) || std::abs(percentile) > 100) {
      fail<argument_error>(
          {op.name(), ": percentile is ", percentile, ", but must be from -100 to 100"});
    }
    const double below =
        static_cast<double>(pixels) * (percentile < 0 ? percentile + 100 : percentile) / 100;
    return (std::min)(static_cast<std::uint64_t>(below), pixels - 1);
  }
  const std::uint64_t from_least = static_cast<std::uint64_t>(rank) + (rank < 0 ? pixels : 0);
  if (from_least >= pixels) {
    fail<argument_error>(
        {op.name(), ": rank is ", rank, ", but the footprint has ", pixels, " pixels"});
  }
  return from_least;
}

/// Finds a rank in a small box or ellipsoid by sorting, or else returns false.
CLESPAN_DECL bool try_sorting(const filter_call& call, const array_ref& out, const footprint& area,
                              std::uint64_t rank, const filter_options& options) {
  const operation& op = call.op;
  const std::vector<int4> rows = rows_of(op, area);
  const std::uint64_t pixels = pixels_in(rows);
  if (const std::string* network = network_for(area); network != nullptr && rank == pixels / 2) {
    stencil_program program = ranks_of(out.type);
    program.kernels = &kernels::median_network_cl;
    program.definitions.set("RADIUS", area.radii[0]).set("RADIUS_Z", area.radii[2]);
    program.definitions.set("NETWORK", *network);
    stencil(op, call.src, program, options).run("median_by_network", out, 128, {}, {2, 2});
    return true;
  }
  if (pixels > op.tuning().most_sorted_pixels ||
      out.size() * rows.size() < op.tuning().specialised_pixels) {
    return false;
  }
  stencil(op, call.src, sorting_program(out.type, rows, rank), options)
      .run("rank_by_sorting", out, 32 * pixels, {}, stencil::tall_cell);
  return true;
}

/// `area` is the box or ellipsoid that `runs` make, if any. Other footprints are never sorted.
CLESPAN_DECL void filter_rank(const filter_call& call, const run_list& runs,
                              const std::optional<footprint>& area, const wanted_rank& wanted,
                              const filter_options& options) {
  const operation& op = call.op;
  if (wanted.kind != rank_kind::median) refuse_skip_nan(op, call.src, options);
  const bool skips = skips_nan(call.src, options);
  const std::uint64_t pixels = offsets_in(runs);
  require_few(op, pixels, "pixels");
  const std::uint64_t rank = wanted.among(op, pixels);
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    if (!skips && area && try_sorting(call, out, *area, rank, options)) return;
    if (const rank_planes planes(op, call.src, runs); planes.pays() && !skips) {
      planes.run(out, rank, options);
      return;
    }
    const run_list folded =
        folded_runs(runs, xyz_of(out.extents), options.border, folding::counted);
    const array_ref table = upload_runs(op, folded);
    const std::uint64_t steps = (std::min)(pixels, std::uint64_t{8 * out.pixel_bytes()}) + 2;
    stencil(op, call.src, ranks_of(out.type), options)
        .run("rank_by_counting", out, offsets_in(folded) * steps,
             {reads(table), static_cast<cl_int>(folded.size()), static_cast<cl_uint>(rank),
              cl_int{skips}});
  });
}

CLESPAN_DECL void rank_by_radius(const filter_call& call, const wanted_rank& wanted,
                                 axis_values radius, connectivity shape,
                                 const filter_options& options) {
  const footprint area = declared_footprint(call, radius, shape, options.border);
  filter_rank(call, runs_of(rows_of(call.op, area)), area, wanted, options);
}

CLESPAN_DECL void rank_by_element(const filter_call& call, const wanted_rank& wanted,
                                  const element_data& element, const filter_options& options) {
  require_flat(call.op, element);
  declare_reach(call, element, options.border);
  const run_list runs = placed_runs(call, element);
  filter_rank(call, runs, as_footprint(call.op, runs), wanted, options);
}

CLESPAN_DECL void extreme_by_element(const filter_call& call, bool greatest,
                                     const element_data& element, const filter_options& options) {
  require_flat(call.op, element);
  declare_reach(call, element, options.border);
  extreme_over_runs(call, placed_runs(call, element), greatest, options);
}

CLESPAN_DECL void mode(const filter_call& call, axis_values radius, connectivity shape) {
  const operation& op = call.op;
  const footprint area = declared_footprint(call, radius, shape, border::nearest);
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    const run_list runs = runs_of(rows_within(op, area, call.src));
    const std::uint64_t pixels = offsets_in(runs);
    require_few(op, pixels, "pixels");
    const array_ref table = upload_runs(op, runs);
    const std::uint64_t steps =
        out.pixel_bytes() == 1 ? (std::min)(pixels, std::uint64_t{256}) : pixels;
    stencil(op, call.src, ranks_of(out.type), {border::constant})
        .run("mode_by_counting", out, pixels * steps,
             {reads(table), static_cast<cl_int>(runs.size())});
  });
}

}  // namespace clespan::detail
