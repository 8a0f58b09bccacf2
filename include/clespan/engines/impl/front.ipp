#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/engines/components.hpp>
#include <clespan/engines/front.hpp>

namespace clespan::detail {

CLESPAN_DECL term pixel_states(const term& reached, const term& open) {
  return formula(pixel_type::uint8, "a != 0 ? 2 : b != 0", {reached, open});
}

CLESPAN_DECL bool advance_front(const operation& op, const array_ref& labels, const term& states,
                                connectivity first, cl_uint steps) {
  if (steps == 0) return false;
  std::array<cl_int, 4> size = op.squeezed_volume_of(labels);
  size[3] = (size[0] + 31) / 32;  // the cells in a row
  const std::size_t cells =
      labels.size() / static_cast<std::size_t>(size[0]) * static_cast<std::size_t>(size[3]);
  if (cells > 4'000'000'000) {
    fail<shape_error>({op.name(), ": an array of shape ", labels.extents, " is too large"});
  }

  const std::size_t pack_block = op.tuning().front_pack_block;
  const array_ref planes = op.temporary(pixel_type::uint64, {2 * cells});
  const fused_input input(op, states, labels.extents);
  op.run(input.build({&kernels::row_bits_cl, &kernels::front_cells_cl},
                     macros().set("PACK_BLOCK", pack_block)),
         "pack_cells", divide_up(cells, pack_block),
         input.arguments({vector_argument(size), static_cast<cl_uint>(cells), writes(planes)}));

  const std::size_t short_list = op.tuning().short_front;
  compiled_program& program = op.build(
      {&kernels::front_cl},
      macros().set("SHORT_LIST", short_list).set("STEPS_ALONE", op.tuning().front_steps_alone));
  const array_ref stamps = op.zeros(pixel_type::uint32, cells);
  const array_ref lists = op.temporary(pixel_type::uint32, {2 * cells});
  const array_ref progress = op.zeros(pixel_type::uint32, 6);
  const std::size_t groups = (std::min)(divide_up(cells, short_list), op.tuning().filling_groups);

  // Each launch takes at least one step. Only between batches does the host ask how far they came.
  std::size_t slot = 0;
  cl_uint left = steps;
  for (cl_uint batch = 16;; batch = (std::min)(batch + (batch / 2), cl_uint{128})) {
    for (cl_uint queued = 0; queued < (std::min)(batch, left); ++queued) {
      op.run(program, "advance_front", groups,
             {writes(labels), vector_argument(size), static_cast<cl_uint>(cells), writes(planes),
              writes(stamps), writes(lists), writes(progress), static_cast<cl_int>(slot),
              cl_uint{first == connectivity::box ? 0U : 1U}, steps});
      slot = (slot + 1) % 3;
    }
    if (left <= batch) return false;
    const auto reached = download<cl_uint>(op.line(), progress);
    left = steps - reached[2 * slot];
    if (reached[(2 * slot) + 1] == 0) return left > 0;
  }
}

CLESPAN_DECL void grow_labels(const operation& op, const array_ref& labels, cl_uint steps) {
  advance_front(op, labels, pixel_states(labels, 1), connectivity::box, steps);
}

CLESPAN_DECL void fill_uncontested(const operation& op, const array_ref& mask,
                                   const array_ref& labels) {
  const std::size_t block = op.tuning().survey_block;
  const array_ref parts = op.temporary(pixel_type::uint32, mask.extents);
  const std::size_t count = count_components(op, mask, parts, connectivity::box);
  const array_ref extremes = op.zeros(pixel_type::uint32, 2 * (count + 1));
  op.run(op.build({&kernels::contests_cl}, macros().set("SURVEY_BLOCK", block)), "survey_parts",
         divide_up(labels.size(), block),
         {reads(labels), reads(parts), std::uint64_t{labels.size()}, writes(extremes)});
  store(op,
        formula(pixel_type::uint32, "c[2L * b] == ~c[2L * b + 1] ? c[2L * b] : a",
                {labels, parts, table_term(extremes)}),
        labels);
}

CLESPAN_DECL void grow_within(const operation& op, const array_ref& seeds, const array_ref& mask,
                              const array_ref& labels) {
  // Only a winding mask takes longer. It is even, so that growth goes on with a box step.
  constexpr cl_uint usual_steps = 2048;
  if (advance_front(op, labels, pixel_states(seeds, mask), connectivity::box, usual_steps)) return;
  fill_uncontested(op, mask, labels);
  advance_front(op, labels, pixel_states(labels, mask), connectivity::box, every_step);
}

CLESPAN_DECL void shrink_labels(const operation& op, const array_ref& labels, cl_uint steps) {
  advance_front(op, labels, pixel_states(term(labels) == 0, 1), connectivity::sphere, steps);
}

}  // namespace clespan::detail
