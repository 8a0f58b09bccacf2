#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/expr/combine.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string_view code_of(binary op) {
  constexpr std::array<std::string_view, 18> codes{
      "a + b",      "a - b",  "a * b", "a / b",  "fmod(a, b)",       "fmin(a, b)",
      "fmax(a, b)", "a & b",  "a | b", "a ^ b",  "a != 0 && b != 0", "a != 0 || b != 0",
      "a < b",      "a <= b", "a > b", "a >= b", "a == b",           "a != b"};
  return codes[static_cast<std::size_t>(op)];
}

CLESPAN_DECL term exact_formula(pixel_type type, std::string_view code,
                                const std::vector<term>& operands) {
  const pixel_type word = integer_type(8, facts(type).is_signed);
  return convert(
      formula(word, text({"exact_to_", facts(word).opencl_name, "(", code, ")"}), operands), type);
}

/// A sum, difference, product or remainder of integers: exact, and then saturated to `type`.
CLESPAN_DECL term integer_arithmetic(binary op, const term& a, const term& b, pixel_type type) {
  const auto bits = [](const term& x) {
    return (8 * facts(x.type()).bytes) - (facts(x.type()).is_signed ? 1 : 0);
  };
  const std::size_t needed =
      op == binary::multiply ? bits(a) + bits(b) + 1 : (std::max)(bits(a), bits(b)) + 1;
  if (needed < 64) {
    const pixel_type carrier = needed < 32 ? pixel_type::int32 : pixel_type::int64;
    return convert(formula(carrier, op == binary::remainder ? "b == 0 ? 0 : a % b" : code_of(op),
                           {convert(a, carrier), convert(b, carrier)}),
                   type);
  }
  constexpr std::array<std::string_view, 5> names{"sum", "difference", "product", "", "remainder"};
  return exact_formula(
      type, text({"exact_", names[static_cast<std::size_t>(op)], "(EXACT(a), EXACT(b))"}), {a, b});
}

/// Whatever the relation and the number, the integers that pass form one range, or its outside.
CLESPAN_DECL term compare_with_scalar(binary op, const term& x, const scalar& with) {
  const whole_number lowest = lowest_whole(x.type());
  const whole_number highest = highest_whole(x.type());
  whole_number first = lowest;
  whole_number last = highest;
  if (op != binary::less && op != binary::less_or_equal) {
    first = (std::max)(lowest, op == binary::greater ? with.floor.next() : with.ceiling());
  }
  if (op != binary::greater && op != binary::greater_or_equal) {
    last = (std::min)(highest, op == binary::less ? with.ceiling().previous() : with.floor);
  }
  const bool none = first > last || with.is_nan();
  return formula(pixel_type::uint8, op == binary::not_equal ? "a < b || a > c" : "a >= b && a <= c",
                 {x, constant_term(x.type(), none ? 1 : first.low),
                  constant_term(x.type(), none ? 0 : last.low)});
}

/// Whether `real` lacks values of the integer array `x`.
CLESPAN_DECL bool is_rounded_by(const term& x, pixel_type real) {
  return !is_real(x.type()) && facts(x.type()).bytes >= facts(real).bytes;
}

/// -1, 0 or 1 as `integer` is below, at or above `real`, or NaN. Rounding keeps the order, and
/// where it makes the two equal, the real is whole: a value of the integer's type, or just beyond
/// it.
CLESPAN_DECL term exact_order(const term& integer, const term& real) {
  const term beyond = convert(highest_whole(integer.type()).low, real.type());  // rounds up
  return formula(pixel_type::float32,
                 "c < b || b >= e ? -1 : c > b ? 1 : c == b ? (a > d) - (a < d) : NAN",
                 {integer, real, convert(integer, real.type()),
                  convert(real, integer.type(), rounding::toward_zero), beyond});
}

CLESPAN_DECL term compare(binary op, const term& a, const term& b) {
  if (b.is_scalar() && !is_real(a.type())) return compare_with_scalar(op, a, b.node().value);
  if (a.is_scalar() && !is_real(b.type())) {
    constexpr std::array mirrored{binary::greater, binary::greater_or_equal,
                                  binary::less,    binary::less_or_equal,
                                  binary::equal,   binary::not_equal};
    const auto which = static_cast<std::size_t>(op) - static_cast<std::size_t>(binary::less);
    return compare_with_scalar(mirrored[which], b, a.node().value);
  }
  const pixel_type type = common_type(a.operand(), b.operand());
  if (is_real(type) && !a.is_scalar() && !b.is_scalar()) {
    if (is_rounded_by(a, type)) return compare(op, exact_order(a, b), 0);
    if (is_rounded_by(b, type)) return compare(op, 0, exact_order(b, a));
  }
  if (type == pixel_type::int64 &&
      (a.type() == pixel_type::uint64 || b.type() == pixel_type::uint64)) {
    const term order = exact_formula(type, "exact_difference(EXACT(a), EXACT(b))", {a, b});
    return compare_with_scalar(op, order, 0);
  }
  return formula(pixel_type::uint8, code_of(op), {convert(a, type), convert(b, type)});
}

/// `x` as the type of a selection. Throws argument_error for a number that this would change.
CLESPAN_DECL term selectable(const term& x, pixel_type type) {
  if (x.is_scalar() && !is_real(type) && !x.node().value.fits(type)) {
    fail<argument_error>({"expression: the scalar ", x.node().value.real, " is no ", name_of(type),
                          " value; cast() the array beside it to a wider type"});
  }
  return convert(x, type);
}

CLESPAN_DECL term combine_as(pixel_type type, binary op, const term& a, const term& b) {
  if (is_real(type)) return formula(type, code_of(op), {convert(a, type), convert(b, type)});
  if (op <= binary::remainder) return integer_arithmetic(op, a, b, type);
  return formula(type, op == binary::minimum ? "min(a, b)" : "max(a, b)",
                 {convert(a, type), convert(b, type)});
}

CLESPAN_DECL term combine(binary op, const term& a, const term& b) {
  if (op >= binary::less) return compare(op, a, b);
  const pixel_type type = result_type(op, a.operand(), b.operand());
  if (op >= binary::both) return formula(type, code_of(op), {a, b});
  if (op >= binary::bit_and) {
    return formula(type, code_of(op), {selectable(a, type), selectable(b, type)});
  }
  if (op >= binary::minimum) {
    // A bound beyond the type does no harm on the side where it never wins.
    const auto bound = [&](const term& x) {
      const bool loses = x.is_scalar() && (x.node().value.real < 0) == (op == binary::maximum);
      return loses ? x : selectable(x, type);
    };
    return combine_as(type, op, bound(a), bound(b));
  }
  return combine_as(type, op, a, b);
}

CLESPAN_DECL term choose(const term& condition, const term& a, const term& b) {
  const pixel_type type = common_type(a.operand(), b.operand());
  return formula(type, "a != 0 ? b : c", {condition, selectable(a, type), selectable(b, type)});
}

CLESPAN_DECL term real_formula(std::string_view code, const term& x) {
  const pixel_type real = real_type({x.type()});
  return formula(real, code, {convert(x, real)});
}

CLESPAN_DECL term negated(const term& x) {
  return is_real(x.type()) ? real_formula("-a", x) : combine(binary::subtract, 0, x);
}

CLESPAN_DECL term magnitude(const term& x) {
  if (is_real(x.type())) return real_formula("fabs(a)", x);
  if (!facts(x.type()).is_signed) return x;
  return convert(formula(integer_type(facts(x.type()).bytes, false), "abs(a)", {x}),
                 magnitude_type(x.type()));
}

}  // namespace clespan::detail
