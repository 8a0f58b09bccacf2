#pragma once

#include <string_view>
#include <vector>

#include <clespan/expr/term.hpp>

// Arithmetic, comparison and selection of terms, by the rules of the public operators.

namespace clespan::detail {

std::string_view code_of(binary op);

/// The value of `code`, which is an `exact_integer` of exact.cl, saturated to `type`.
term exact_formula(pixel_type type, std::string_view code, const std::vector<term>& operands);

term compare(binary op, const term& a, const term& b);

/// `a op b` as `type`, which is real unless both are integers. Operands of a minimum or maximum
/// may be anything, and a number among them saturates.
term combine_as(pixel_type type, binary op, const term& a, const term& b);

/// `a op b`, of result_type(). Throws shape_error, or argument_error as selectable() does.
term combine(binary op, const term& a, const term& b);

/// `a` where `condition` is not 0, else `b`, of their common_type().
term choose(const term& condition, const term& a, const term& b);

/// `code` of `x` as a real number, such as "sqrt(a)".
term real_formula(std::string_view code, const term& x);

term negated(const term& x);

term magnitude(const term& x);

inline term operator+(const term& a, const term& b) { return combine(binary::add, a, b); }
inline term operator-(const term& a, const term& b) { return combine(binary::subtract, a, b); }
inline term operator*(const term& a, const term& b) { return combine(binary::multiply, a, b); }
inline term operator/(const term& a, const term& b) { return combine(binary::divide, a, b); }
inline term operator<(const term& a, const term& b) { return compare(binary::less, a, b); }
inline term operator>(const term& a, const term& b) { return compare(binary::greater, a, b); }
inline term operator<=(const term& a, const term& b) {
  return compare(binary::less_or_equal, a, b);
}
inline term operator>=(const term& a, const term& b) {
  return compare(binary::greater_or_equal, a, b);
}
inline term operator==(const term& a, const term& b) { return compare(binary::equal, a, b); }
inline term operator!=(const term& a, const term& b) { return compare(binary::not_equal, a, b); }
inline term operator&&(const term& a, const term& b) { return combine(binary::both, a, b); }
inline term operator||(const term& a, const term& b) { return combine(binary::either, a, b); }

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/expr/impl/combine.ipp>
#endif
