#pragma once

#include <cstdint>

#include <clespan/ops/label/relabel.hpp>

namespace clespan::detail {

CLESPAN_DECL void renumbering::operator()(const operation& op, const label_index& index,
                                          const array_ref& dst) const {
  require_label_fits(op, index.count(), dst.type);
  index.paint(index_term(), dst);
}

CLESPAN_DECL void overlay::operator()(const operation& op, const label_index& lower,
                                      const array_ref& dst) const {
  require_shape(op.name(), "src1", above.extents, dst.extents);
  const label_index upper(op, above, "src1");
  const std::uint64_t offset = lower.count();
  const bool fits = offset + upper.count() <= UINT32_MAX;
  if (!fits) fail<argument_error>({op.name(), ": there are more than 4294967295 objects"});
  const array_ref both =
      stored(op, formula(pixel_type::uint32, "b == 0 ? a : b + c",
                         {lower.ranks(), upper.ranks(), static_cast<std::uint32_t>(offset)}));
  renumbering()(op, label_index(op, both), dst);
}

CLESPAN_DECL array_ref flag_existing_labels(const array_ref& labels, const sized_output& output) {
  const operation op("flag_existing_labels", output.anchor(labels));
  const label_index index(op, labels);
  const array_ref ones = op.temporary(pixel_type::uint8, {index.count() + 1});
  store(op, 1, ones);
  return spread_by_id(op, index, ones, 0, 0, output);
}

}  // namespace clespan::detail
