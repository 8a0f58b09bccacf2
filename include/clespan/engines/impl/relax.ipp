#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/engines/region_merging.hpp>
#include <clespan/engines/relax.hpp>

namespace clespan::detail {

/// By few_pixels.cl, if few pixels can fall. Returns whether they have come to rest.
CLESPAN_DECL bool try_relaxing_few(const operation& op, const array_ref& values,
                                   const array_ref& rules, relaxation kind,
                                   connectivity neighbors) {
  const kernel_tuning& tuning = op.tuning();
  if (values.pixel_bytes() != 4 || values.size() < tuning.relax_listed_from ||
      values.size() > INT32_MAX)
    return false;
  const std::size_t block = tuning.flood_block;
  macros definitions;
  definitions.type("VALUE", values.type)
      .set("LINKED", kind != relaxation::to_floor)
      .set("LIST_BLOCK", block);
  compiled_program& program = op.build({&kernels::few_pixels_cl}, definitions);
  const auto room = static_cast<cl_uint>(values.size() / tuning.relax_pixels_for_each_listed);
  const array_ref list = op.temporary(pixel_type::uint32, {std::size_t{room} + 1});
  const array_ref length = op.zeros(pixel_type::uint32, 1);
  op.run(program, "list_falling", divide_up(values.size(), 4 * block),
         {reads(values), reads(rules), static_cast<cl_uint>(values.size()), room, writes(list),
          writes(length)});
  const auto count = download_one<cl_uint>(op.line(), length);
  if (count == 0 || count > room) return count == 0;

  constexpr cl_int steps_between_looks = 12;
  for (int look = 0; look < 4; ++look) {
    const array_ref last_change = op.zeros(pixel_type::uint32, 1);
    for (cl_int step = 1; step <= steps_between_looks; ++step) {
      op.run(
          program, "lower_listed", divide_up(count, block),
          {writes(values), reads(rules), reads(list), count,
           vector_argument(op.squeezed_volume_of(values)), cl_int{neighbors == connectivity::box},
           cl_int{kind == relaxation::step_along_links}, step, writes(last_change)});
    }
    if (download_one<cl_int>(op.line(), last_change) < steps_between_looks) return true;
  }
  return false;
}

CLESPAN_DECL void relax(const operation& op, const array_ref& values, const array_ref& rules,
                        relaxation kind, connectivity neighbors) {
  if (try_relaxing_few(op, values, rules, kind, neighbors)) return;
  constexpr std::size_t large_cells = std::size_t{18} * 18 * 18;  // also holds 66 x 66
  constexpr std::size_t small_cells = std::size_t{34} * 34;       // also holds 10 x 10 x 10
  const bool large = (large_cells * (values.pixel_bytes() + rules.pixel_bytes())) + 1024 <=
                     op.tuning().local_bytes;
  macros definitions;
  definitions.type("VALUE", values.type).set("LINKED", kind != relaxation::to_floor);
  definitions.set("CELLS", large ? large_cells : small_cells).set("LONGEST_SIDE", large ? 64 : 32);
  compiled_program& program = op.build({&kernels::relax_cl}, definitions);

  const std::array<cl_int, 4> extents = op.squeezed_volume_of(values);
  const cl_int axes = extents[2] > 1 ? 3 : 2;
  const cl_int side_bits =
      axes == 3 ? (large ? 4 : 3) : (large ? op.tuning().relax_plane_side_log : 5);
  const cl_int colours = 1 << axes;
  std::array<cl_int, 4> pairs{};
  std::size_t per_colour = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    pairs[axis] = ((extents[axis] - 1) >> (side_bits + 1)) + 1;
    per_colour *= static_cast<std::size_t>(pairs[axis]);
  }
  const std::size_t tiles = per_colour << axes;
  constexpr std::size_t counts = 16;
  const array_ref queues = op.zeros(pixel_type::uint32, counts + (2 * tiles));
  const array_ref next_counts = box_of(queues, {0}, {std::size_t{1} << axes}, op.name());

  // A thin front costs more in launches than in work, so one work-group then follows it alone.
  const auto few = static_cast<cl_uint>(2 * colours);
  const cl_int cycles_alone = op.tuning().relax_cycles_alone;
  const std::size_t groups = (std::min)(per_colour, op.tuning().filling_groups);
  cl_int fresh_rounds = colours;
  const auto run = [&](std::size_t group_count, cl_int round, cl_int end) {
    op.run(program, "relax_tiles", group_count,
           {writes(values), reads(rules), writes(queues), vector_argument(extents),
            vector_argument(pairs), axes, side_bits, cl_int{neighbors == connectivity::box},
            cl_int{kind == relaxation::step_along_links}, round, end, fresh_rounds, few});
  };
  // A front that winds for longer than this is better finished by merging regions.
  auto patience = static_cast<std::int64_t>(op.tuning().relax_free_rounds +
                                            (values.size() / op.tuning().relax_round_pixels));
  for (std::size_t waiting = per_colour == 1 ? 1 : tiles; waiting > 0; fresh_rounds = 0) {
    if (patience <= 0) {
      if (kind == relaxation::to_floor && try_merging_regions(op, values, rules, neighbors)) return;
      patience = INT64_MAX;
    }
    const cl_int cycle = 2 * colours;
    if (waiting <= few) {
      const auto cycles =
          static_cast<cl_int>(std::clamp<std::int64_t>(patience / cycle, 1, cycles_alone));
      run(1, 0, cycles * cycle);
      patience -= std::int64_t{cycles} * cycle;
    } else {
      for (cl_int round = 0; round < cycle; ++round) run(groups, round, round + 1);
      patience -= cycle;
    }
    waiting = 0;
    for (const cl_uint count : download<cl_uint>(op.line(), next_counts)) waiting += count;
  }
}

}  // namespace clespan::detail
