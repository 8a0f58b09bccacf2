#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/engines/front.hpp>
#include <clespan/engines/label_index.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/ops/label/impl/label_filter.hpp>

namespace clespan::detail {

CLESPAN_DECL cl_uint checked_steps(const operation& op, std::string_view name, int steps) {
  if (steps < 0) {
    fail<argument_error>({op.name(), ": ", name, " is ", steps, ", but must not be negative"});
  }
  return static_cast<cl_uint>(steps);
}

CLESPAN_DECL array_ref source_labels(const filter_call& call) {
  const pixel_facts& of = facts(call.src.type);
  if (call.src.type == pixel_type::uint32) return call.src;
  if (of.is_signed || of.bytes == 8) {
    const term invalid = formula(pixel_type::uint8, "(ulong)a >> 32 != 0", {call.src});
    if (range_of(call.op, invalid).greatest.as<std::uint8_t>() != 0) fail_invalid_label(call.op);
  }
  return stored(call.op, convert(call.src, pixel_type::uint32));
}

CLESPAN_DECL void write_labels(const filter_call& call, function_ref<void(const array_ref&)> fill) {
  const auto checked_fill = [&](const array_ref& labels) {
    fill(labels);
    if (most_labels(call.dst.type) < UINT32_MAX) {
      require_label_fits(call.op, range_of(call.op, labels).greatest.as<std::uint32_t>(),
                         call.dst.type);
    }
  };
  call.write_as(pixel_type::uint32, rounding::toward_zero, checked_fill);
}

CLESPAN_DECL void keep_within(const operation& op, const array_ref& mask, const array_ref& labels) {
  store(op, formula(pixel_type::uint32, "a != 0 ? b : 0", {mask, labels}), labels);
}

CLESPAN_DECL void write_grown(const filter_call& call, cl_uint steps) {
  write_labels(call, [&](const array_ref& labels) {
    copy_pixels(call.op.line(), source_labels(call), labels, call.op.name());
    grow_labels(call.op, labels, steps);
  });
}

CLESPAN_DECL void write_sequential(const operation& op, const array_ref& labels,
                                   const array_ref& dst) {
  const label_index index(op, labels);
  require_label_fits(op, index.count(), dst.type);
  index.paint(index_term(), dst);
}

}  // namespace clespan::detail
