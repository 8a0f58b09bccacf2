#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/expr/term.hpp>

namespace clespan::detail {

CLESPAN_DECL term::term(term_role kind, pixel_type type) : node_(std::make_shared<term_node>()) {
  node_->kind = kind;
  node_->type = type;
}

CLESPAN_DECL term::term(const array_ref& array) : term(term_node::role::pixels, array.type) {
  draft().array = array;
}

CLESPAN_DECL term::term(const scalar& value) : term(term_node::role::number, value.type) {
  draft().value = value;
}

CLESPAN_DECL term constant_term(pixel_type type, std::uint64_t bits) {
  term constant(term_node::role::constant, type);
  constant.draft().bits = bits;
  return constant;
}

CLESPAN_DECL term index_term() { return {term_node::role::index, pixel_type::int64}; }

CLESPAN_DECL term coordinate_term(std::size_t axis_from_last) {
  term coordinate(term_node::role::coordinate, pixel_type::int64);
  coordinate.draft().bits = axis_from_last;
  return coordinate;
}

CLESPAN_DECL term table_term(const array_ref& array) {
  term table(array);
  table.draft().kind = term_node::role::table;
  return table;
}

CLESPAN_DECL bool broadcast(dims& extents, const dims& other) {
  dims joint = extents.size() < other.size() ? other : extents;
  for (std::size_t back = 1; back <= (std::min)(extents.size(), other.size()); ++back) {
    const std::size_t a = extents[extents.size() - back];
    const std::size_t b = other[other.size() - back];
    if (a != b && a != 1 && b != 1) return false;
    joint[joint.size() - back] = a == 1 ? b : a;
  }
  extents = std::move(joint);
  return true;
}

CLESPAN_DECL term formula(pixel_type type, std::string_view code, std::vector<term> operands) {
  term result(term_node::role::call, type);
  term_node& call = result.draft();
  append_text(call.code, {code});
  call.operands = std::move(operands);
  for (term& operand : call.operands) {
    if (operand.is_scalar()) operand = convert(operand, operand.type());
    if (operand.extents().empty()) continue;
    if (call.first_array == nullptr) {
      call.first_array = &operand.anchor();
      call.extents = operand.extents();
    } else if (call.extents != operand.extents() && !broadcast(call.extents, operand.extents())) {
      fail<shape_error>({"expression: operands of shapes ", call.extents, " and ",
                         operand.extents(), " do not broadcast"});
    }
  }
  return result;
}

CLESPAN_DECL term convert(const term& x, pixel_type type, rounding mode) {
  if (x.is_scalar()) {
    const scalar& value = x.node().value;
    if (is_real(type)) return constant_term(type, std::bit_cast<std::uint64_t>(value.real));
    const bool odd_tie = value.fraction == scalar::part::half && value.floor.low % 2 == 1;
    const bool up = mode == rounding::toward_zero
                        ? value.real < 0
                        : value.fraction == scalar::part::above_half || odd_tie;
    const whole_number whole = up ? value.ceiling() : value.floor;
    return constant_term(type, std::clamp(whole, lowest_whole(type), highest_whole(type)).low);
  }
  if (x.type() == type) return x;
  if (is_real(type)) return formula(type, "a", {x});
  const bool rounds = is_real(x.type()) && mode == rounding::to_nearest;
  return formula(type, text({rounds ? "ROUND_0(" : "TRUNCATE_0(", facts(type).opencl_name, ", a)"}),
                 {x});
}

}  // namespace clespan::detail
