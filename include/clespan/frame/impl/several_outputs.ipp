#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <clespan/frame/filter_call.hpp>
#include <clespan/frame/several_outputs.hpp>

namespace clespan::detail {

CLESPAN_DECL void write_outputs(const filter_call& call, std::span<array_ref> outputs,
                                std::size_t count, pixel_type type,
                                function_ref<void(std::span<const array_ref>)> fill) {
  const operation& op = call.op;
  if (call.user->is_extended()) {
    border_extension& mixed = *call.user->mixed;
    write_outputs(as_filter(mixed.user()), outputs, count, type,
                  [&](std::span<const array_ref> out) {
                    std::vector<array_ref> wide(count);
                    for (array_ref& each : wide) each = op.temporary(type, call.src.extents);
                    fill(wide);
                    for (std::size_t i = 0; i < count; ++i) mixed.crop(wide[i], out[i]);
                  });
    mixed.has_written = true;
    return;
  }
  const dims& shape = call.user->extents();
  outputs[0] = call.user->dst();
  for (array_ref& dst : outputs.subspan(1)) {
    if (!call.user->is_dst_given()) dst = op.temporary(call.dst.type, shape);
    require_shape(op.name(), "dst", dst.extents, shape);
    if (dst.memory && &dst.memory->device() != &op.device()) {
      fail<argument_error>({op.name(), ": the arrays of dst are on different devices"});
    }
    call.user->also_writes(dst);
  }
  if (call.src.size() == 0) return;
  std::vector<array_ref> targets;
  for (const array_ref& dst : outputs.first(count)) {
    const bool direct = dst.is_plain() && dst.type == type && !may_overlap(dst, call.src);
    targets.push_back(direct ? squeezed(dst) : op.temporary(type, call.src.extents));
  }
  fill(targets);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (i >= count) {
      store(op, 0, outputs[i]);
    } else if (targets[i].memory != outputs[i].memory) {
      convert_pixels(op, targets[i], squeezed(outputs[i]), rounding::to_nearest);
    }
  }
}

}  // namespace clespan::detail
