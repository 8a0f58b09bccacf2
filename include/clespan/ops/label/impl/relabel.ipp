#pragma once

#include <cstdint>

#include <clespan/engines/scatter.hpp>
#include <clespan/ops/label/impl/label_filter.hpp>
#include <clespan/ops/label/relabel.hpp>

namespace clespan::detail {

CLESPAN_DECL void relabel_sequential(call& call) {
  call.needs_whole_image();
  const array_ref& dst = call.dst();
  write_sequential(call.op, call.src(), dst);
}

CLESPAN_DECL void combine_labels(call& call, const term& above) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  const label_index upper(op, call.input_like_src("src1", above));
  const label_index lower(op, call.src());
  const std::uint64_t offset = lower.count();
  const bool fits = offset + upper.count() <= UINT32_MAX;
  if (!fits) fail<argument_error>({op.name(), ": there are more than 4294967295 objects"});
  const array_ref both =
      stored(op, formula(pixel_type::uint32, "b == 0 ? a : b + c",
                         {lower.ranks(), upper.ranks(), static_cast<std::uint32_t>(offset)}));
  write_sequential(op, both, dst);
}

CLESPAN_DECL void flag_existing_labels(call& call) {
  call.needs_whole_image();
  const label_index index(call.op, call.src());
  const array_ref ones = call.op.temporary(pixel_type::uint8, {index.count() + 1});
  store(call.op, 1, ones);
  spread_by_id(call, index, ones, 0, 0);
}

}  // namespace clespan::detail
