#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <clespan/engines/components.hpp>

namespace clespan::detail {

CLESPAN_DECL run_labelling::run_labelling(const operation& op, const array_ref& mask,
                                          pixel_type label_type)
    : op_(&op),
      size_(op.volume_of(mask)),
      pixels_(mask.size()),
      blocks_(divide_up(pixels_, 32 * scan_block)),
      join_block_(op.tuning().run_join_block),
      paint_block_(op.tuning().run_paint_block),
      program_(&build(mask.type, label_type)),
      bits_(words(blocks_ * scan_block)),
      runs_(words(2 * blocks_ * scan_block)),
      run_totals_(words(blocks_ + 1)) {
  op.run(*program_, "find_runs", blocks_,
         {reads(mask), pixels_, size_.width, writes(bits_), writes(runs_), writes(run_totals_)});
  scan(run_totals_);
  // For a small mask, spare runs cost less than waiting for the count. They come last and touch
  // nothing, so they change no label.
  const std::uint64_t at_most = (pixels_ + (pixels_ / static_cast<cl_uint>(size_.width))) / 2;
  const bool is_small = at_most <= (std::min)(op.tuning().few_runs, most_labels(label_type));
  run_count_ = is_small ? static_cast<cl_uint>(at_most) : total_of(run_totals_);
  if (run_count_ > most_runs) {
    fail<shape_error>({op.name(), ": the mask has more than ", most_runs, " runs of foreground"});
  }
}

CLESPAN_DECL array_ref run_labelling::name_runs(connectivity neighbors,
                                                pixel_type label_type) const {
  const std::size_t run_blocks = divide_up(run_count_, scan_block);
  const array_ref parents = words(run_count_);
  const array_ref ranks = words(run_count_);
  const array_ref root_totals = words(run_blocks + 1);
  array_ref names = words(run_count_);
  if (run_count_ == 0) return names;
  op_->run(*program_, "separate_runs", run_blocks, {writes(parents), run_count_});
  op_->run(*program_, "join_runs", blocks_ * scan_block / join_block_,
           {reads(bits_), reads(runs_), reads(run_totals_), size_.width, size_.height,
            static_cast<cl_int>(neighbors == connectivity::box), writes(parents)});
  op_->run(*program_, "rank_roots", run_blocks,
           {reads(parents), run_count_, writes(ranks), writes(root_totals)});
  scan(root_totals);
  op_->run(*program_, "name_runs", divide_up(run_count_, join_block_),
           {writes(parents), run_count_, reads(ranks), reads(root_totals), writes(names)});
  const std::uint64_t most = most_labels(label_type);
  if (const cl_uint objects = run_count_ > most ? total_of(root_totals) : 0; objects > most) {
    fail<argument_error>({op_->name(), ": there are ", objects, " objects, but a dst of ",
                          name_of(label_type), " holds labels up to ", most});
  }
  return names;
}

CLESPAN_DECL void run_labelling::paint(const array_ref& names, const array_ref& dst) const {
  op_->run(*program_, "paint_runs", divide_up(dst.bytes(), 16 * paint_block_),
           {reads(bits_), reads(runs_), reads(run_totals_), reads(names), writes(dst), pixels_});
}

CLESPAN_DECL compiled_program& run_labelling::build(pixel_type mask_type,
                                                    pixel_type label_type) const {
  macros definitions;
  definitions.type("SRC", mask_type).type("DST", label_type).set("SCAN_BLOCK", scan_block);
  definitions.set("JOIN_BLOCK", join_block_).set("PAINT_BLOCK", paint_block_);
  return op_->build({&kernels::scan_cl, &kernels::find_runs_cl, &kernels::components_cl},
                    definitions);
}

CLESPAN_DECL array_ref run_labelling::words(std::size_t count) const {
  return op_->temporary(pixel_type::uint32, {count});
}

CLESPAN_DECL void run_labelling::scan(const array_ref& totals) const {
  op_->run(*program_, "scan_totals", 1, {writes(totals), static_cast<cl_uint>(totals.size() - 1)});
}

CLESPAN_DECL cl_uint run_labelling::total_of(const array_ref& totals) const {
  return download<cl_uint>(op_->line(), box_of(totals, {totals.size() - 1}, {1}, op_->name()))[0];
}

CLESPAN_DECL cl_uint label_components(const operation& op, const array_ref& mask,
                                      const array_ref& dst, connectivity neighbors) {
  if (mask.size() == 0) return 0;
  const run_labelling runs(op, mask, dst.type);
  const array_ref names = runs.name_runs(neighbors, dst.type);
  write_result(op, dst, dst.type, rounding::toward_zero,
               [&](const array_ref& out) { runs.paint(names, out); });
  return runs.most_objects();
}

}  // namespace clespan::detail
