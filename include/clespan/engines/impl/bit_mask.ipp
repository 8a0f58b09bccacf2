#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/engines/bit_mask.hpp>

namespace clespan::detail {

inline constexpr cl_int bit_row_reach = 32;

CLESPAN_DECL bool bit_mask::holds(const array_ref& src) {
  const triple xyz = xyz_of(src.extents);
  return divide_up(xyz[0], 32) * xyz[1] * xyz[2] < 4'000'000'000;
}

// Where the edge is repeated or mirrored, a box or an ellipsoid finds nothing beyond it that it
// does not also find inside.
CLESPAN_DECL bool bit_mask::suits(const array_ref& src, const footprint& area, border mode) {
  const cl_int widest = (std::max)({area.radii[0], area.radii[1], area.radii[2]});
  return src.size() > 0 && mode != border::wrap && holds(src) && widest <= 256 &&
         (area.is_box || area.radii[0] <= bit_row_reach);
}

CLESPAN_DECL bit_mask::bit_mask(const operation& op, const array_ref& src, const term& is_set,
                                const dims& extents)
    : op_(&op), src_(&src) {
  const volume_extents size = op.volume_of(src);
  size_ = {size.width, size.height, size.depth, ((size.width - 1) / 32) + 1};
  bits_ = op.temporary(pixel_type::uint32,
                       {src.size() / xyz_of(src.extents)[0], static_cast<std::size_t>(size_[3])});
  const std::size_t block = op.tuning().bit_block;
  const fused_input input(op, is_set, extents);
  program_ = &input.build({&kernels::row_bits_cl, &kernels::bit_words_cl, &kernels::bit_mask_cl},
                          macros().set("WORD_BLOCK", block));
  op.run(
      *program_, "pack_mask", divide_up(bits_.size(), block),
      input.arguments({vector_argument(size_), static_cast<cl_uint>(bits_.size()), writes(bits_)}));
}

CLESPAN_DECL void bit_mask::spread(const footprint& area, bool dilates,
                                   const filter_options& options) {
  const bool from_outside =
      options.border == border::constant && (options.constant != 0) == dilates;
  const auto spread_over = [&](const footprint& part) {
    spread_by(rows_within(*op_, part, *src_), dilates, from_outside);
  };
  if (!area.is_box) {
    spread_over(area);
    return;
  }
  cl_int across = area.radii[0];
  for (; across > bit_row_reach; across -= bit_row_reach)
    spread_over({{bit_row_reach, 0, 0}, true});
  if (area.side(1) * area.side(2) <= 9) {
    spread_over({{across, area.radii[1], area.radii[2]}, true});
    return;
  }
  spread_over({{across, area.radii[1], 0}, true});
  if (area.radii[2] > 0) spread_over({{0, 0, area.radii[2]}, true});
}

CLESPAN_DECL void bit_mask::spread_by(std::vector<int4> rows, bool dilates, bool from_outside) {
  std::sort(rows.begin(), rows.end());
  std::reverse(rows.begin(), rows.end());
  const array_ref table = upload_offsets(*op_, rows);
  const array_ref before = std::exchange(bits_, op_->temporary(bits_.type, bits_.extents));
  const std::size_t block = op_->tuning().bit_block;
  op_->run(*program_, "spread_mask", {divide_up(bits_.size(), block), 4 * block * rows.size()},
           {reads(before), writes(bits_), vector_argument(size_),
            static_cast<cl_uint>(bits_.size()), reads(table), static_cast<cl_int>(rows.size()),
            cl_uint{dilates ? 0 : UINT32_MAX}, cl_uint{from_outside ? UINT32_MAX : 0}});
}

CLESPAN_DECL void bit_mask::unpack(const array_ref& dst) const {
  op_->run(*program_, "unpack_mask", divide_up(dst.size(), 16 * op_->tuning().bit_block),
           {reads(bits_), vector_argument(size_), writes(dst)});
}

}  // namespace clespan::detail
