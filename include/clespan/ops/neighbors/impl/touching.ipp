#pragma once

#include <algorithm>
#include <vector>

#include <clespan/frame/call.hpp>
#include <clespan/ops/neighbors/impl/contacts.hpp>
#include <clespan/ops/neighbors/impl/paths.hpp>
#include <clespan/ops/neighbors/touching.hpp>

namespace clespan::detail {

CLESPAN_DECL neighbor_graph touching_neighbors(call& call, const neighbor_options& options) {
  call.needs_whole_image();
  const pixel_size pixel(call.op.name(), options.spacing, call.extents());
  return access::make<neighbor_graph>(
      touching_graph(call.op, label_index(call.op, call.src()), pixel));
}

CLESPAN_DECL void merge_touching_labels(call& call) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  const label_index index(op, call.src());
  const std::vector<cl_uint> numbers =
      object_groups(op, touching_objects(op, index).neighbors).numbers;
  require_label_fits(op, *std::max_element(numbers.begin(), numbers.end()), dst.type);
  index.paint(upload(op.line(), numbers, op.name()), dst);
}

}  // namespace clespan::detail
