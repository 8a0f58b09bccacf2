#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

#include <clespan/base/light_vector.hpp>
#include <clespan/kernels/distance.hpp>
#include <clespan/launch/operation.hpp>
#include <clespan/launch/typed_numbers.hpp>
#include <clespan/ops/distance/metric.hpp>

namespace clespan::detail {

/// The plain buffers that a search fills for each pixel; null where one is not wanted.
struct nearest_outputs {
  const array_ref* distances = nullptr;
  const array_ref* positions = nullptr;  // in row-major order
  const array_ref* labels = nullptr;     // the feature's value
};

/// Finds each pixel's nearest feature, one axis after another, in time linear in the pixels.
/// Features are the non-zero pixels if labels are wanted, and otherwise the zeros. Of several that
/// are equally near, the first in row-major order wins.
class nearest_search {
 public:
  /// `src` is a plain buffer with at least one pixel, and overlaps no output.
  CLESPAN_HOST_CONTROL nearest_search(const operation& op, const array_ref& src,
                                      const integer_metric& metric, const nearest_outputs& out)
      : op_(&op),
        src_(&src),
        metric_(&metric),
        out_(out),
        short_offsets_(metric.extent(0) <= INT16_MAX &&
                       (metric.rank() < 3 || metric.extent(1) <= INT16_MAX)),
        real_(out.distances != nullptr ? op.working_real(pixel_type::float32, out.distances->type)
                                       : pixel_type::float32),
        block_(op.tuning().for_cpu ? 64 : op.tuning().group),
        program_(&build()) {}

  /// Features further away than `reach` do not count.
  CLESPAN_HOST_CONTROL void run(double reach) const {
    const std::int64_t limit = metric_->cost_within(reach);
    const array_ref offsets = offset_table();
    if (metric_->rank() < 3) {
      search_rows(limit, offsets);
      write_results(1, offsets, limit);
      return;
    }
    {
      // An output is free until the last pass.
      const array_ref& spare = any_output();
      const array_ref in_rows = spare.bytes() >= offsets.bytes() ? spare : offset_table();
      search_rows(limit, in_rows);
      search_lines(1, in_rows, "pass_on", {limit, writes(offsets)});
    }
    write_results(2, offsets, limit);
  }

 private:
  [[nodiscard]] CLESPAN_HOST_CONTROL compiled_program& build() const {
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
    definitions.set("LOADS_AT_ONCE", op_->tuning().for_cpu ? 1 : 4);
    return op_->build({&kernels::nearest_in_rows_cl, &kernels::line_sites_cl, &kernels::envelope_cl,
                       &kernels::envelope_walk_cl},
                      definitions);
  }

  [[nodiscard]] const array_ref& any_output() const {
    if (out_.positions != nullptr) return *out_.positions;
    return out_.distances != nullptr ? *out_.distances : *out_.labels;
  }

  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref words(std::size_t count) const {
    return op_->temporary(pixel_type::uint32, {count});
  }

  [[nodiscard]] array_ref offset_table() const {
    return words(src_->size() * (short_offsets_ ? 1 : 2));
  }

  [[nodiscard]] cl_int width() const { return static_cast<cl_int>(metric_->extent(0)); }

  CLESPAN_HOST_CONTROL void search_rows(std::int64_t limit, const array_ref& offsets) const {
    const std::uint64_t pixels = src_->size();
    const std::size_t leaves = divide_up(pixels, 32);
    constexpr std::size_t most_levels = 13;
    const array_ref tree = words(leaves + (leaves / 31) + most_levels);
    op_->run(*program_, "mark_features", divide_up(leaves, block_),
             {reads(*src_), pixels, writes(tree)});
    for (std::uint64_t start = 0, count = leaves; count > 1; count = divide_up(count, 32)) {
      op_->run(*program_, "mark_words", divide_up(count, 32 * block_),
               {writes(tree), start, count});
      start += count;
    }
    // A step too many does no harm, since the later passes compare with the limit itself.
    const double steps =
        std::sqrt(static_cast<double>(limit) / static_cast<double>(metric_->weight(0))) + 0.5;
    const auto reach = static_cast<cl_int>((std::min)(steps, width() - 1.0));
    op_->run(*program_, "search_rows", divide_up(leaves, block_),
             {reads(tree), pixels, width(), reach, writes(offsets)});
  }

  /// The logarithm of a band's length. Short bands keep a GPU busy when there are few lines, but
  /// each line's bands are joined one after another.
  [[nodiscard]] cl_int band_shift(std::size_t lines, std::size_t length) const {
    constexpr std::size_t enough_items = std::size_t{1} << 17U;
    unsigned shift = 10;
    while (!op_->tuning().for_cpu && shift > 5 && lines * (length >> shift) < enough_items &&
           length < std::size_t{1} << ((2 * shift) - 4)) {
      --shift;
    }
    return static_cast<cl_int>(shift);
  }

  /// Finds the envelopes along an axis, and hands them to the kernel `fill`.
  CLESPAN_HOST_CONTROL void search_lines(std::size_t axis, const array_ref& offsets,
                                         std::string_view fill,
                                         std::initializer_list<argument> fill_arguments) const {
    const std::size_t length = metric_->extent(axis);
    const std::uint64_t lines = src_->size() / length;
    const std::uint64_t step = metric_->extent(0) * (axis == 2 ? metric_->extent(1) : 1);
    const cl_int shift = band_shift(lines, length);
    const std::size_t bands = divide_up(length, std::size_t{1} << shift);
    const array_ref sites = words(lines * divide_up(length, 32));
    const array_ref summaries = words(lines * bands);
    const array_ref sites_below = bands > 1 ? words(lines * bands) : summaries;
    light_vector<argument> arguments{reads(offsets),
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

  CLESPAN_HOST_CONTROL void write_results(std::size_t axis, const array_ref& offsets,
                                          std::int64_t limit) const {
    const auto target = [&](const array_ref* array) {
      return writes(array != nullptr ? *array : any_output());
    };
    search_lines(axis, offsets, "write_results",
                 {limit, target(out_.distances), target(out_.positions), reads(*src_),
                  target(out_.labels), width(), pixel_argument(real_, metric_->unit())});
  }

  const operation* op_;
  const array_ref* src_;
  const integer_metric* metric_;
  nearest_outputs out_;
  bool short_offsets_;
  pixel_type real_;
  std::size_t block_;
  compiled_program* program_;
};

/// Checks the spacing, and fills those of the outputs that are given. They may be any arrays.
CLESPAN_HOST_CONTROL inline void find_nearest(
    const operation& op, const array_ref& src, const voxel_spacing& spacing, nearest_outputs out,
    double reach = std::numeric_limits<double>::infinity()) {
  if (src.size() == 0) {
    checked_spacing(op.name(), spacing, src.extents.size());
    return;
  }
  static_cast<void>(op.volume_of(src));
  const integer_metric metric(op.name(), src.extents, spacing);
  const auto with_plain = [&](const array_ref*& output, function_ref<void()> go_on) {
    if (output == nullptr) {
      go_on();
      return;
    }
    op.write(*output, {&src}, [&](const array_ref& plain) {
      output = &plain;
      go_on();
    });
  };
  with_plain(out.labels != nullptr ? out.labels : out.distances, [&] {
    with_plain(out.positions, [&] { nearest_search(op, src, metric, out).run(reach); });
  });
}

}  // namespace clespan::detail
