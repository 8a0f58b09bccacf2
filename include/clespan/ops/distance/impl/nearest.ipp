#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/ops/distance/impl/nearest.hpp>

namespace clespan::detail {

CLESPAN_DECL nearest_search::nearest_search(const operation& op, const array_ref& src,
                                            const integer_metric& metric,
                                            const nearest_outputs& out)
    : op_(&op),
      src_(&src),
      metric_(&metric),
      out_(out),
      short_offsets_(metric.offset_type() == pixel_type::uint32),
      real_(out.distances != nullptr ? op.working_real(pixel_type::float32, out.distances->type)
                                     : pixel_type::float32),
      block_(op.tuning().distance_block),
      program_(&build()) {}

CLESPAN_DECL void nearest_search::run(double reach) const {
  const std::int64_t limit = metric_->cost_within(reach);
  const array_ref offsets = offset_table();
  if (metric_->rank() < 3) {
    search_rows(limit, offsets);
    write_results(1, offsets, limit, width());
    return;
  }
  {
    // An output is free until the last pass.
    const array_ref& spare = any_output();
    const array_ref in_rows = spare.bytes() >= offsets.bytes() ? spare : offset_table();
    search_rows(limit, in_rows);
    search_lines(1, in_rows, "pass_on", {limit, writes(offsets)});
  }
  write_results(2, offsets, limit, width());
}

CLESPAN_DECL array_ref nearest_search::run_pass(std::size_t axis, const array_ref& offsets,
                                                double reach) const {
  const std::int64_t limit = metric_->cost_within(reach);
  if (axis > 0 && axis + 1 >= metric_->rank()) {
    write_results(axis, offsets, limit, 0);
    return {};
  }
  array_ref next = op_->temporary(metric_->offset_type(), src_->extents);
  if (axis == 0) {
    search_rows(limit, next);
  } else {
    search_lines(1, offsets, "pass_on", {limit, writes(next)});
  }
  if (out_.labels == nullptr) return next;
  const std::string_view pair = short_offsets_ ? "as_short2(a)" : "as_int2(a)";
  const std::string code = text({pair, ".x == ", short_offsets_ ? "SHRT_MIN" : "INT_MIN",
                                 " ? 0 : b[c + ", pair, axis == 0 ? ".x" : ".y * (long)d", "]"});
  store(*op_, formula(src_->type, code, {next, table_term(*src_), index_term(), width()}),
        *out_.labels);
  return next;
}

CLESPAN_DECL compiled_program& nearest_search::build() const {
  const auto type_of = [](const array_ref* array) {
    return array != nullptr ? array->type : pixel_type::float32;
  };
  macros definitions;
  definitions.type("SRC", src_->type).type("REAL", real_);
  definitions.type("DISTANCE", type_of(out_.distances)).type("LABEL", type_of(out_.labels));
  const bool short_costs = short_offsets_ && metric_->fits_32_bits();
  definitions.type("COST", short_costs ? pixel_type::int32 : pixel_type::int64);
  definitions.set("OFFSET", short_offsets_ ? "short2" : "int2");
  definitions.set("OFFSET_PART", short_offsets_ ? "short" : "int");
  definitions.set("NO_OFFSET", short_offsets_ ? "SHRT_MIN" : "INT_MIN");
  definitions.set("WRITES_DISTANCES", out_.distances != nullptr);
  definitions.set("WRITES_POSITIONS", out_.positions != nullptr);
  definitions.set("WRITES_LABELS", out_.labels != nullptr);
  definitions.set("FINDS_ZEROS", out_.labels == nullptr);
  definitions.set("BLOCK_WORDS", block_).set("BLOCK_LINES", block_);
  definitions.set("LOADS_AT_ONCE", op_->tuning().distance_loads_at_once);
  return op_->build({&kernels::nearest_in_rows_cl, &kernels::line_sites_cl, &kernels::envelope_cl,
                     &kernels::envelope_walk_cl},
                    definitions);
}

CLESPAN_DECL const array_ref& nearest_search::any_output() const {
  if (out_.positions != nullptr) return *out_.positions;
  return out_.distances != nullptr ? *out_.distances : *out_.labels;
}

CLESPAN_DECL array_ref nearest_search::words(std::size_t count) const {
  return op_->temporary(pixel_type::uint32, {count});
}

CLESPAN_DECL void nearest_search::search_rows(std::int64_t limit, const array_ref& offsets) const {
  const std::uint64_t pixels = src_->size();
  const std::size_t leaves = divide_up(pixels, 32);
  constexpr std::size_t most_levels = 13;
  const array_ref tree = words(leaves + (leaves / 31) + most_levels);
  op_->run(*program_, "mark_features", divide_up(leaves, block_),
           {reads(*src_), pixels, writes(tree)});
  for (std::uint64_t start = 0, count = leaves; count > 1; count = divide_up(count, 32)) {
    op_->run(*program_, "mark_words", divide_up(count, 32 * block_), {writes(tree), start, count});
    start += count;
  }
  // A step too many does no harm, since the later passes compare with the limit itself.
  const double steps =
      std::sqrt(static_cast<double>(limit) / static_cast<double>(metric_->weight(0))) + 0.5;
  const auto reach = static_cast<cl_int>((std::min)(steps, width() - 1.0));
  op_->run(*program_, "search_rows", divide_up(leaves, block_),
           {reads(tree), pixels, width(), reach, writes(offsets)});
}

CLESPAN_DECL cl_int nearest_search::band_shift(std::size_t lines, std::size_t length) const {
  const kernel_tuning& tuning = op_->tuning();
  unsigned shift = 10;
  while (shift > tuning.shortest_band_log && lines * (length >> shift) < tuning.enough_bands &&
         length < std::size_t{1} << ((2 * shift) - 4)) {
    --shift;
  }
  return static_cast<cl_int>(shift);
}

CLESPAN_DECL void nearest_search::search_lines(
    std::size_t axis, const array_ref& offsets, std::string_view fill,
    std::initializer_list<argument> fill_arguments) const {
  const std::size_t length = metric_->extent(axis);
  const std::uint64_t lines = src_->size() / length;
  const std::uint64_t step = metric_->extent(0) * (axis == 2 ? metric_->extent(1) : 1);
  const cl_int shift = band_shift(lines, length);
  const std::size_t bands = divide_up(length, std::size_t{1} << shift);
  const array_ref sites = words(lines * divide_up(length, 32));
  const array_ref summaries = words(lines * bands);
  const array_ref sites_below = bands > 1 ? words(lines * bands) : summaries;
  std::vector<argument> arguments{reads(offsets),
                                  writes(sites),
                                  writes(summaries),
                                  writes(sites_below),
                                  lines,
                                  static_cast<cl_int>(length),
                                  step,
                                  shift,
                                  metric_->weight(0),
                                  metric_->weight(1),
                                  metric_->weight(axis)};
  op_->run(*program_, "trace_bands", divide_up(lines * bands, block_), arguments);
  if (bands > 1) op_->run(*program_, "join_bands", divide_up(lines, block_), arguments);
  for (const argument& extra : fill_arguments) arguments.push_back(extra);
  op_->run(*program_, fill, divide_up(lines * bands, block_), arguments);
}

CLESPAN_DECL void nearest_search::write_results(std::size_t axis, const array_ref& offsets,
                                                std::int64_t limit, cl_int row) const {
  const auto target = [&](const array_ref* array) {
    return writes(array != nullptr ? *array : any_output());
  };
  search_lines(axis, offsets, "write_results",
               {limit, target(out_.distances), target(out_.positions), reads(*src_),
                target(out_.labels), row, pixel_argument(real_, metric_->unit())});
}

CLESPAN_DECL void find_nearest(const operation& op, const array_ref& src,
                               const voxel_spacing& spacing, nearest_outputs out, double reach) {
  if (src.size() == 0) {
    checked_spacing(op.name(), spacing, src.extents.size());
    return;
  }
  static_cast<void>(op.volume_of(src));
  const integer_metric metric = metric_for(op.name(), src.extents, spacing, reach);
  if (out.distances != nullptr) {
    require_distances_fit(op.name(), metric,
                          op.working_real(pixel_type::float32, out.distances->type));
  }
  const auto with_plain = [&](const array_ref*& output, function_ref<void()> go_on) {
    if (output == nullptr) {
      go_on();
      return;
    }
    write_result(op, *output, output->type, rounding::to_nearest, [&](const array_ref& plain) {
      output = &plain;
      go_on();
    });
  };
  with_plain(out.labels != nullptr ? out.labels : out.distances, [&] {
    with_plain(out.positions, [&] { nearest_search(op, src, metric, out).run(reach); });
  });
}

}  // namespace clespan::detail
