#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <vector>

#include <clespan/engines/bit_runs.hpp>

namespace clespan::detail {

CLESPAN_DECL cl_uint all_bits_if(bool is_set) { return is_set ? UINT32_MAX : 0; }

CLESPAN_DECL std::optional<connectivity> neighbors_under(const run_list& runs, const int4& size) {
  const auto reach = [&](std::size_t axis) { return size[axis] > 1 ? 1 : 0; };
  const auto covers = [&](cl_int half_width, cl_int dy, cl_int dz) {
    return std::any_of(runs.begin(), runs.end(), [&](const element_run& run) {
      return run.dy == dy && run.dz == dz && run.first <= -half_width && run.last >= half_width;
    });
  };
  connectivity found = connectivity::box;
  for (cl_int dz = -reach(2); dz <= reach(2); ++dz) {
    for (cl_int dy = -reach(1); dy <= reach(1); ++dy) {
      if (covers(reach(0), dy, dz)) continue;
      const int axes = std::abs(dy) + std::abs(dz);
      if (axes == 0 || (axes == 1 && !covers(0, dy, dz))) return std::nullopt;
      found = connectivity::sphere;
    }
  }
  return found;
}

CLESPAN_DECL bit_stepper::bit_stepper(const operation& op, const int4& size, const run_list& runs,
                                      bit_rule rule)
    : op_(&op),
      size_(size),
      rule_(rule),
      neighbors_(neighbors_under(runs, size)),
      program_(&op.build({&kernels::bit_words_cl, &kernels::bit_runs_cl},
                         macros().set("WORD_BLOCK", op.tuning().bit_block))) {
  const triple extents{static_cast<std::size_t>(size[0]), static_cast<std::size_t>(size[1]),
                       static_cast<std::size_t>(size[2])};
  std::vector<int4> pieces;
  for (const element_run& run : folded_runs(runs, extents, border::constant, folding::merged)) {
    for (cl_int dx = run.first; dx <= run.last; dx += 32)
      pieces.push_back({dx, (std::min)(32, run.last - dx + 1), run.dy, run.dz});
  }
  std::sort(pieces.begin(), pieces.end());
  pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
  table_ = upload_offsets(op, pieces);
}

CLESPAN_DECL array_ref bit_stepper::step(const array_ref& words, const array_ref* chosen,
                                         const array_ref* kept) const {
  array_ref next = op_->temporary(words.type, words.extents);
  const std::size_t block = op_->tuning().bit_block;
  const std::size_t pieces = table_.size() / 4;
  const std::array<cl_uint, 4> flips{all_bits_if(!rule_.seeks), all_bits_if(!rule_.gives),
                                     all_bits_if(rule_.outside == rule_.seeks), 0};
  op_->run(*program_, "spread_by_runs", {divide_up(words.size(), block), 16 * block * pieces},
           {reads(words), writes(next), vector_argument(size_), static_cast<cl_uint>(words.size()),
            reads(table_), static_cast<cl_int>(pieces), vector_argument(flips),
            cl_int{chosen != nullptr}, reads(chosen != nullptr ? *chosen : words),
            reads(kept != nullptr ? *kept : words)});
  return next;
}

CLESPAN_DECL std::array<bool, 2> bit_stepper::equals(const array_ref& now, const array_ref& before,
                                                     const array_ref& earlier) const {
  const array_ref flags = op_->zeros(pixel_type::uint32, 2);
  op_->run(
      *program_, "compare_masks", divide_up(now.size(), op_->tuning().bit_block),
      {reads(now), reads(before), reads(earlier), static_cast<cl_uint>(now.size()), writes(flags)});
  const std::vector<cl_uint> differs = download<cl_uint>(op_->line(), flags);
  return {differs[0] == 0, differs[1] == 0};
}

CLESPAN_DECL void bit_stepper::flood(const array_ref& words, const array_ref& mask,
                                     const array_ref& labels, std::size_t parts) const {
  const array_ref flags = op_->zeros(pixel_type::uint32, parts + 1);
  const std::size_t groups = divide_up(words.size(), op_->tuning().bit_block);
  const auto count = static_cast<cl_uint>(words.size());
  const cl_uint flip = all_bits_if(!rule_.seeks);
  op_->run(*program_, "flag_reached_parts", groups,
           {reads(words), reads(mask), reads(labels), vector_argument(size_), count, flip,
            writes(flags)});
  op_->run(*program_, "fill_flagged_parts", groups,
           {writes(words), reads(mask), reads(labels), vector_argument(size_), count, flip,
            reads(flags)});
}

}  // namespace clespan::detail
