#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <clespan/engines/missing.hpp>
#include <clespan/engines/rank_planes.hpp>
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

/// Offsets along x that each count `times`, as in rank.cl.
struct offset_run {
  cl_int first;
  cl_int last;
  cl_int dy;
  cl_int dz;
  cl_int times;
};

CLESPAN_DECL std::vector<offset_run> runs_of(const std::vector<int4>& rows) {
  std::vector<offset_run> runs;
  runs.reserve(rows.size());
  for (const int4& row : rows) runs.push_back({-row[0], row[0], row[1], row[2], 1});
  return runs;
}

/// As above, but what reaches past the image is folded into it.
CLESPAN_DECL std::vector<offset_run> folded_runs_of(const std::vector<int4>& rows,
                                                    const footprint& area, const triple& extents,
                                                    border mode) {
  const auto fold = [&](cl_int offset, std::size_t axis) {
    return static_cast<cl_int>(folded_offset(offset, extents[axis], mode));
  };
  footprint kept = area;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    kept.radii[axis] = static_cast<cl_int>(folded_radius(area.radii[axis], extents[axis], mode));
  }
  if (kept.radii == area.radii) return runs_of(rows);
  const cl_int half_width = kept.radii[0];
  std::map<std::array<cl_int, 2>, std::vector<cl_int>> counts_by_row;
  for (const int4& row : rows) {
    std::vector<cl_int>& counts = counts_by_row[{fold(row[2], 2), fold(row[1], 1)}];
    counts.resize(kept.side(0));
    const auto middle = counts.begin() + half_width;
    for (cl_int dx = -row[0]; dx <= row[0]; ++dx) ++middle[fold(dx, 0)];
  }
  std::vector<offset_run> runs;
  for (const auto& [zy, counts] : counts_by_row) {
    cl_int dx = -half_width;
    cl_int before = 0;
    for (const cl_int times : counts) {
      if (times > 0 && times != before) runs.push_back({dx, dx, zy[1], zy[0], times});
      if (times > 0) runs.back().last = dx;
      before = times;
      ++dx;
    }
  }
  return runs;
}

CLESPAN_DECL std::uint64_t reads_in(const std::vector<offset_run>& runs) {
  std::uint64_t count = 0;
  for (const offset_run& run : runs) count += static_cast<std::uint64_t>(run.last - run.first) + 1;
  return count;
}

CLESPAN_DECL array_ref upload_runs(const operation& op, const std::vector<offset_run>& runs) {
  return upload(op.line(), pixel_type::int32, runs.data(),
                runs.size() * sizeof(offset_run) / sizeof(cl_int), op.name());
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

/// `rank_among` is given the number of pixels in the footprint.
CLESPAN_DECL void filter_rank(const filter_call& call, const footprint& area,
                              function_ref<std::uint64_t(std::uint64_t)> rank_among,
                              const filter_options& options) {
  const operation& op = call.op;
  const bool skips = options.skip_nan && facts(call.src.type).is_real;
  const std::vector<int4> rows = rows_of(op, area);
  const std::uint64_t pixels = pixels_in(rows);
  require_few(op, pixels, "pixels");
  const std::uint64_t rank = rank_among(pixels);
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    stencil_program program = ranks_of(out.type);
    if (const std::string* network = network_for(area);
        network != nullptr && !skips && rank == pixels / 2) {
      program.kernels = &kernels::median_network_cl;
      program.definitions.set("RADIUS", area.radii[0]).set("RADIUS_Z", area.radii[2]);
      program.definitions.set("NETWORK", *network);
      stencil(op, call.src, program, options).run("median_by_network", out, 128, {}, {2, 2});
      return;
    }
    if (!skips && pixels <= op.tuning().most_sorted_pixels &&
        out.size() * rows.size() >= op.tuning().specialised_pixels) {
      stencil(op, call.src, sorting_program(out.type, rows, rank), options)
          .run("rank_by_sorting", out, 32 * pixels, {}, stencil::tall_cell);
      return;
    }
    if (const rank_planes planes(op, call.src, area, rows); planes.pays() && !skips) {
      planes.run(out, rank, options);
      return;
    }
    const std::vector<offset_run> runs =
        folded_runs_of(rows, area, xyz_of(out.extents), options.border);
    const array_ref table = upload_runs(op, runs);
    const std::uint64_t steps = (std::min)(pixels, std::uint64_t{8 * out.pixel_bytes()}) + 2;
    stencil(op, call.src, program, options)
        .run("rank_by_counting", out, reads_in(runs) * steps,
             {reads(table), static_cast<cl_int>(runs.size()), static_cast<cl_uint>(rank),
              cl_int{skips}});
  });
}

CLESPAN_DECL void median(const filter_call& call, axis_values radius, connectivity shape,
                         const filter_options& options) {
  filter_rank(
      call, declared_footprint(call, radius, shape, options.border),
      [](std::uint64_t pixels) { return pixels / 2; }, options);
}

CLESPAN_DECL void percentile_filter(const filter_call& call, double percentile, axis_values radius,
                                    connectivity shape, const filter_options& options) {
  if (std::isnan(percentile) || std::abs(percentile) > 100) {
    fail<argument_error>(
        {call.op.name(), ": percentile is ", percentile, ", but must be from -100 to 100"});
  }
  refuse_skip_nan(call.op, call.src, options);
  const auto rank_among = [&](std::uint64_t pixels) {
    const double below =
        static_cast<double>(pixels) * (percentile < 0 ? percentile + 100 : percentile) / 100;
    return (std::min)(static_cast<std::uint64_t>(below), pixels - 1);
  };
  filter_rank(call, declared_footprint(call, radius, shape, options.border), rank_among, options);
}

CLESPAN_DECL void rank_filter(const filter_call& call, std::int64_t rank, axis_values radius,
                              connectivity shape, const filter_options& options) {
  refuse_skip_nan(call.op, call.src, options);
  const auto rank_among = [&](std::uint64_t pixels) {
    const std::uint64_t from_least = static_cast<std::uint64_t>(rank) + (rank < 0 ? pixels : 0);
    if (from_least >= pixels) {
      fail<argument_error>(
          {call.op.name(), ": rank is ", rank, ", but the footprint has ", pixels, " pixels"});
    }
    return from_least;
  };
  filter_rank(call, declared_footprint(call, radius, shape, options.border), rank_among, options);
}

CLESPAN_DECL void mode(const filter_call& call, axis_values radius, connectivity shape) {
  const operation& op = call.op;
  const footprint area = declared_footprint(call, radius, shape, border::nearest);
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    const std::vector<offset_run> runs = runs_of(rows_within(op, area, call.src));
    const std::uint64_t pixels = reads_in(runs);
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
