#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/engines/bit_mask.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/structure.hpp>
#include <clespan/ops/structure/impl/indexable.hpp>
#include <clespan/ops/structure/skeleton.hpp>

namespace clespan::detail {

/// Peels a mask of bits in place. A round takes one layer from every side.
class thinning {
 public:
  thinning(const operation& op, const bit_mask& mask)
      : op_(&op),
        mask_(&mask),
        block_(op.tuning().bit_block),
        program_(&op.build({&kernels::thinning_cl}, macros().set("WORD_BLOCK", block_))),
        spare_(op.temporary(pixel_type::uint32, mask.words().extents)),
        tally_(op.zeros(pixel_type::uint32, 2)) {}

  void peel_planes(cl_int tallies) const {
    const array_ref& bits = mask_->words();
    for (const cl_int is_second : {0, 1}) {
      op_->run(*program_, "thin_planes", divide_up(bits.size(), block_),
               {reads(is_second != 0 ? spare_ : bits), writes(is_second != 0 ? bits : spare_),
                vector_argument(mask_->size()), static_cast<cl_uint>(bits.size()), is_second,
                writes(tally_), tallies});
    }
  }

  void peel_volume(cl_int tallies) const {
    // Opposite sides follow each other, which keeps lines in the middle.
    constexpr std::array<int4, 6> sides{
        {{0, 0, -1, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}, {1, 0, 0, 0}}};
    const array_ref& bits = mask_->words();
    const int4& size = mask_->size();
    for (const int4& side : sides) {
      op_->run(*program_, "mark_layer", divide_up(bits.size(), block_),
               {reads(bits), writes(spare_), vector_argument(size),
                static_cast<cl_uint>(bits.size()), vector_argument(side)});
      for (cl_int field = 0; field < 8; ++field) {
        const auto rows = static_cast<cl_uint>((size[1] + 1 - (field / 2 % 2)) / 2);
        const auto planes = static_cast<cl_uint>((size[2] + 1 - (field / 4)) / 2);
        const cl_uint words = rows * planes * static_cast<cl_uint>(size[3]);
        op_->run(*program_, "delete_subfield", divide_up(words, block_),
                 {writes(bits), reads(spare_), vector_argument(size), field, rows, words,
                  writes(tally_), tallies});
      }
    }
  }

  /// Waits for the number of pixels that went in all the rounds that tally them.
  [[nodiscard]] std::uint64_t tally() const {
    const auto words = download_one<std::array<std::uint32_t, 2>>(op_->line(), tally_);
    return (std::uint64_t{words[1]} << 32U) + words[0];
  }

 private:
  const operation* op_;
  const bit_mask* mask_;
  std::size_t block_;
  compiled_program* program_;
  array_ref spare_;
  array_ref tally_;
};

CLESPAN_DECL void skeletonize(const filter_call& call, const skeletonize_options& options) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  report_progress(op, options, 0);
  call.write_as(pixel_type::uint8, rounding::to_nearest, [&](const array_ref& dst) {
    require_indexable_words(op, call.src);
    const bit_mask mask(op, call.src);
    const thinning steps(op, mask);
    const bool is_volume = call.spans(2);
    // A round has 54 launches in a volume, and 2 in a plane.
    const int rounds_for_each_wait = is_volume ? 1 : op.tuning().for_cpu ? 2 : 8;
    std::uint64_t tallied = 0;
    double first_layer = 0;
    double done = 0;
    while (true) {
      for (int left = rounds_for_each_wait; left > 0; --left) {
        const cl_int tallies = left == 1 ? 1 : 0;
        is_volume ? steps.peel_volume(tallies) : steps.peel_planes(tallies);
      }
      const std::uint64_t layer = steps.tally() - tallied;
      if (layer == 0) break;
      if (tallied == 0) first_layer = static_cast<double>(layer);
      tallied += layer;
      // Layers shrink to nothing.
      done = (std::max)(done, 1 - (static_cast<double>(layer) / first_layer));
      report_progress(op, options, done);
    }
    mask.unpack(dst);
  });
  report_progress(op, options, 1);
}

}  // namespace clespan::detail
