#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <clespan/engines/rank_planes.hpp>

namespace clespan::detail {

CLESPAN_DECL rank_planes::rank_planes(const operation& op, const array_ref& src,
                                      const run_list& runs)
    : op_(&op), src_(&src), runs_(&runs) {
  const footprint area{run_bounds(runs).radii(), true};
  radius_ = {area.radii[0], area.radii[1], area.radii[2], 0};
  const kernel_tuning& tuning = op.tuning();
  const triple xyz = xyz_of(src.extents);
  for (std::size_t axis = 0; axis < 3; ++axis) padded_[axis] = xyz[axis] + area.side(axis) - 1;
  padded_[0] = divide_up(padded_[0], 32) + 1;
  // A window far larger than the image is better folded into it.
  const double plane_pixels =
      32.0 * static_cast<double>(padded_[0] * padded_[1]) * static_cast<double>(padded_[2]);
  if (plane_pixels > (8.0 * static_cast<double>(src.size())) + 1e6 ||
      plane_pixels * static_cast<double>(src.pixel_bytes()) >
          static_cast<double>(op.device().info.max_buffer_bytes) ||
      runs.size() > most_segments || src.size() * runs.size() < tuning.specialised_pixels) {
    return;
  }
  std::size_t least = SIZE_MAX;
  for (std::size_t across = 1; across <= 4; across *= 2) {
    for (std::size_t length = 1; length + across <= 33 && length <= area.side(0); ++length) {
      layout plan{length, across};
      for (const element_run& run : runs) plan.segments += divide_up(run.length(), length);
      plan.words = divide_up(plan.segments, plan.slots());
      const std::size_t steps = plan.steps() * (fits_registers(plan, 1)   ? 1
                                                : fits_registers(plan, 0) ? 2
                                                                          : 6);
      if (steps >= least || plan.words * plan.slots() > most_segments ||
          plan.words * across > tuning.most_rank_words)
        continue;
      least = steps;
      layout_ = plan;
    }
  }
}

CLESPAN_DECL bool rank_planes::fits_registers(const layout& plan,
                                              std::size_t planes_at_once) const {
  return plan.words * (plan.across + planes_at_once) <=
         op_->tuning().rank_registers / (planes_at_once > 1 ? 2 : 1);
}

CLESPAN_DECL std::string rank_planes::segment_list() const {
  std::string list;
  const auto length = static_cast<cl_int>(layout_.length);
  for (const element_run& run : *runs_) {
    // Segments of all rows start together where they can, and so share their shifts.
    const bool is_whole = 2 * radius_[0] < length;
    for (cl_int first = run.first; first <= run.last; first += length) {
      const std::uint64_t members =
          (std::uint64_t{1} << (std::min)(length, run.last - first + 1)) - 1;
      append_text(
          list, {"{", is_whole ? 0 : first + radius_[0], ",", run.dy + radius_[1], ",",
                 run.dz + radius_[2], ",", members << (is_whole ? first + radius_[0] : 0), "U},"});
    }
  }
  return list;
}

CLESPAN_DECL void rank_planes::run(const array_ref& dst, std::uint64_t rank,
                                   const filter_options& options) const {
  const std::size_t bits = 8 * src_->pixel_bytes();
  const array_ref planes =
      op_->temporary(pixel_type::uint32, {padded_[2], padded_[1], padded_[0] * bits});
  const array_ref seen = op_->zeros(pixel_type::uint32, 4);
  const int4 padded{static_cast<cl_int>(padded_[0]), static_cast<cl_int>(padded_[1]),
                    static_cast<cl_int>(padded_[2]), 1};
  stencil_program program{
      &kernels::rank_planes_cl, src_->type, pixel_type::float32, {&kernels::order_keys_cl}};
  stencil(*op_, *src_, program, options)
      .run_over(padded, "cut_into_planes", dst, 512,
                {vector_argument(radius_), writes(planes), writes(seen)});

  program.definitions.set("SEGMENTS", segment_list())
      .set("WORDS", layout_.words)
      .set("SLOTS", layout_.slots());
  program.definitions.set("FIELD", layout_.field()).set("ACROSS", layout_.across);
  program.definitions.set("ALIVE_IN_REGISTERS", fits_registers(layout_, 0));
  program.definitions.set("IN_REGISTERS", fits_registers(layout_, 1));
  program.definitions.set("AT_ONCE_BYTES", !fits_registers(layout_, 1)  ? 8
                                           : fits_registers(layout_, 4) ? 16
                                                                        : 4);
  stencil(*op_, *src_, program, options)
      .run("rank_by_planes", dst, 256 + (bits * layout_.across * layout_.steps() / 4),
           {reads(planes), vector_argument(padded), reads(seen), static_cast<cl_uint>(rank)},
           {static_cast<cl_int>(layout_.across), 1});
}

}  // namespace clespan::detail
