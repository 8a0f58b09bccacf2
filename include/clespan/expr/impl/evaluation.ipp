#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/array/reach.hpp>
#include <clespan/expr/evaluation.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/launch/group_fallback.hpp>

namespace clespan::detail {

CLESPAN_DECL void list_arrays(const term& value, std::vector<array_ref>& arrays) {
  std::vector<const term_node*> nodes{&value.node()};  // each once, however often it is used
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    if (nodes[next]->array.memory) arrays.push_back(nodes[next]->array);
    for (const term& operand : nodes[next]->operands) {
      if (std::count(nodes.begin(), nodes.end(), &operand.node()) == 0)
        nodes.push_back(&operand.node());
    }
  }
}

CLESPAN_DECL array_ref materialize(const term& value) {
  array_ref result = allocate(value.anchor().home(), value.type(), value.extents(), "evaluate");
  assign("evaluate", value, result);
  return result;
}

CLESPAN_DECL void assign(std::string_view name, const term& value, const array_ref& dst) {
  require_shape(name, "dst", dst.extents, value.extents());
  // Only its last launch writes `dst`.
  with_group_fallback({}, [&] { store(operation(name, dst), value, dst); });
  if (reach_observer* observer = reach_observer::current()) {
    std::vector<array_ref> inputs;
    list_arrays(value, inputs);
    observer->stepped(name, inputs, {&dst, 1}, {reach_kind::local});
  }
}

CLESPAN_DECL void assign_to_array(const term& value, array_ref& array, memory_type kind) {
  constexpr std::string_view name = "operator=";
  array_ref dst = array;
  if (!array.memory || array.extents != value.extents()) {
    dst = allocate((array.memory ? array : value.anchor()).home(), array.type, value.extents(),
                   name, kind);
  }
  assign(name, value, dst);
  array = dst;
}

}  // namespace clespan::detail
