#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/reduction.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/reduce/cumulative.hpp>

namespace clespan::detail {

/// The launches of accumulate.cl, for values that have pixels.
class accumulation {
 public:
  accumulation(const operation& op, const fused_input& input, std::size_t axis, pixel_type result);

  /// Into a plain buffer of the result's type.
  void run(statistic kind, const array_ref& dst) const;

 private:
  static constexpr std::size_t longest_share = std::size_t{1} << 30U;  // places are ints
  static constexpr std::size_t cpu_block = 65536;  // the pixels that are worth a work-group

  [[nodiscard]] std::size_t bundles() const {
    return divide_up(inner_, op_->tuning().least_columns_per_item);
  }

  /// Cuts each of so many lines into parts if far fewer than `wanted` would otherwise run at once.
  void cut(std::size_t lines, std::size_t wanted, std::size_t round);

  const operation* op_;
  const fused_input* input_;
  std::size_t run_ = 8;  // values that an item holds at once
  std::size_t outer_ = 1;
  std::size_t length_;
  std::size_t inner_ = 1;
  std::size_t share_ = 1;
  std::size_t parts_ = 1;
  std::size_t together_ = 1;
};

CLESPAN_DECL accumulation::accumulation(const operation& op, const fused_input& input,
                                        std::size_t axis, pixel_type result)
    : op_(&op), input_(&input), length_(input.extents()[axis]) {
  for (std::size_t other = 0; other < input.extents().size(); ++other) {
    if (other != axis) (other < axis ? outer_ : inner_) *= input.extents()[other];
  }
  const kernel_tuning& tuning = op.tuning();
  // A single long line is cut on every CPU, so that all run the same kernels.
  const std::size_t cpu_tasks = (std::max)(tuning.compute_units, std::size_t{4});
  if (inner_ > 1 && tuning.for_cpu) {
    const std::size_t columns = divide_up(inner_, bundles());
    cut(outer_ * bundles(), cpu_tasks, divide_up(cpu_block, columns));
    together_ = divide_up(cpu_block, share_ * columns);
  } else if (inner_ > 1) {
    cut(outer_ * inner_, tuning.column_groups * tuning.group, 2 * run_);
    together_ = tuning.group;
  } else {
    if (facts(result).bytes == 8 || facts(input.type()).bytes == 8) run_ /= 2;  // for local memory
    const std::size_t tile = tuning.for_cpu ? cpu_block : tuning.group * run_;
    cut(outer_, tuning.for_cpu ? cpu_tasks : tuning.column_groups, tile);
    // Several tiles for a group, so that little of its last one is empty.
    const std::size_t stretch = std::clamp(input.size() / tuning.filling_groups, tile, 8 * tile);
    if (parts_ == 1) together_ = (std::max)(stretch / length_, std::size_t{1});
  }
}

CLESPAN_DECL void accumulation::cut(std::size_t lines, std::size_t wanted, std::size_t round) {
  const std::size_t parts = 2 * lines < wanted ? wanted / lines : 1;
  share_ = (std::min)({divide_up(length_, parts * round) * round, length_, longest_share});
  parts_ = divide_up(length_, share_);
}

CLESPAN_DECL void accumulation::run(statistic kind, const array_ref& dst) const {
  const kernel_tuning& tuning = op_->tuning();
  macros definitions = statistic_macros(*op_, kind, dst.type, is_real(input_->type()));
  definitions.set("RESULT_SPACE", "private").set("RUN", run_).set("ALONG_COLUMNS", inner_ > 1);
  definitions.set("COLUMNS", tuning.least_columns_per_item);
  compiled_program& program = input_->build(
      {&kernels::wide_cl, &kernels::statistic_cl, &kernels::accumulate_cl}, definitions);

  const std::uint64_t lines = outer_ * inner_;
  const array_ref states =
      op_->temporary(pixel_type::uint64, {parts_ > 1 ? lines * parts_ * words_per_state : 1});
  const auto share = static_cast<cl_int>(share_);
  const auto parts = static_cast<cl_uint>(parts_);
  const auto together = static_cast<cl_int>(together_);
  const auto pass = [&](cl_int totals_only) {
    if (inner_ == 1) {
      op_->run(program, "accumulate_rows", divide_up(lines, together_) * parts_,
               input_->arguments({writes(dst), writes(states), lines, std::uint64_t{length_}, share,
                                  parts, totals_only, together}));
      return;
    }
    const std::uint64_t tasks = outer_ * parts_ * bundles();
    op_->run(program, "accumulate_columns", divide_up(tasks, together_),
             input_->arguments({writes(dst), writes(states), tasks, std::uint64_t{length_}, share,
                                parts, totals_only, together, std::uint64_t{inner_},
                                std::uint64_t{bundles()}}));
  };
  if (parts_ > 1) {
    pass(1);
    const std::size_t team = (std::min)(std::bit_floor(parts_), tuning.group);
    op_->run(program, "accumulate_parts", divide_up(lines, tuning.group / team),
             {writes(states), lines, parts, static_cast<cl_int>(team)});
  }
  pass(0);
}

CLESPAN_DECL void accumulate_along(call& user, statistic kind, std::int64_t axis) {
  const operation& op = user.op;
  const auto rank = static_cast<std::int64_t>(user.extents().size());
  if (axis < -rank || axis >= rank) {
    fail<argument_error>({op.name(), ": axis is ", axis, ", but src has ", rank, " axes"});
  }
  const auto along = static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
  std::vector<double> reach(user.extents().size());
  reach[along] = 1;
  user.reaches(reach, border::wrap);  // all of that axis, and none of the others
  const array_ref& dst = user.dst();
  if (dst.size() == 0) return;
  const fused_input input(op, user.values(), user.extents());
  const accumulation plan(op, input, along, dst.type);
  op.write(dst, input.conflicts_with(dst), [&](const array_ref& out) { plan.run(kind, out); });
}

}  // namespace clespan::detail
