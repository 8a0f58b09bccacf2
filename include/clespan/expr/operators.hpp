#pragma once

#include <clespan/expr/expression.hpp>

namespace clespan {
namespace detail {

template <binary Op, class A, class B>
auto combined(const A& a, const B& b) {
  constexpr pixel_type type = result_type(Op, operand_type_of<A>(), operand_type_of<B>());
  static_assert(Op < binary::bit_and || !is_real(type),
                "clespan: &, | and ^ take integers; && and || take any pixels");
  return typed<type, A, B>(combine(Op, term_of(a), term_of(b)));
}

}  // namespace detail

/// Sum. Integers widen, so that `u8 + u8` is int32, and saturate rather than wrap.
template <class A, class B>
  requires operands<A, B>
auto operator+(const A& a, const B& b) {
  return detail::combined<detail::binary::add>(a, b);
}

/// Difference, of a signed type.
template <class A, class B>
  requires operands<A, B>
auto operator-(const A& a, const B& b) {
  return detail::combined<detail::binary::subtract>(a, b);
}

/// Product. That of two 16-bit arrays is int64.
template <class A, class B>
  requires operands<A, B>
auto operator*(const A& a, const B& b) {
  return detail::combined<detail::binary::multiply>(a, b);
}

/// True division, in float, or in double if an array is.
template <class A, class B>
  requires operands<A, B>
auto operator/(const A& a, const B& b) {
  return detail::combined<detail::binary::divide>(a, b);
}

/// Remainder, with the sign of `a`. For `b` = 0 it is 0 in integers and NaN in reals.
template <class A, class B>
  requires operands<A, B>
auto operator%(const A& a, const B& b) {
  return detail::combined<detail::binary::remainder>(a, b);
}

/// Bitwise and of integers.
template <class A, class B>
  requires operands<A, B>
auto operator&(const A& a, const B& b) {
  return detail::combined<detail::binary::bit_and>(a, b);
}

/// Bitwise or of integers.
template <class A, class B>
  requires operands<A, B>
auto operator|(const A& a, const B& b) {
  return detail::combined<detail::binary::bit_or>(a, b);
}

/// Bitwise exclusive or of integers.
template <class A, class B>
  requires operands<A, B>
auto operator^(const A& a, const B& b) {
  return detail::combined<detail::binary::bit_xor>(a, b);
}

/// 1 where neither is 0, else 0, as uint8.
template <class A, class B>
  requires operands<A, B>
auto operator&&(const A& a, const B& b) {
  return detail::combined<detail::binary::both>(a, b);
}

/// 1 where either is not 0, else 0, as uint8.
template <class A, class B>
  requires operands<A, B>
auto operator||(const A& a, const B& b) {
  return detail::combined<detail::binary::either>(a, b);
}

/// Comparisons give 1 or 0 as uint8, and integer pixels compare exactly with anything.
template <class A, class B>
  requires operands<A, B>
auto operator<(const A& a, const B& b) {
  return detail::combined<detail::binary::less>(a, b);
}

/// 1 where `a <= b`, else 0.
template <class A, class B>
  requires operands<A, B>
auto operator<=(const A& a, const B& b) {
  return detail::combined<detail::binary::less_or_equal>(a, b);
}

/// 1 where `a > b`, else 0.
template <class A, class B>
  requires operands<A, B>
auto operator>(const A& a, const B& b) {
  return detail::combined<detail::binary::greater>(a, b);
}

/// 1 where `a >= b`, else 0.
template <class A, class B>
  requires operands<A, B>
auto operator>=(const A& a, const B& b) {
  return detail::combined<detail::binary::greater_or_equal>(a, b);
}

/// 1 where `a == b`, else 0.
template <class A, class B>
  requires operands<A, B>
auto operator==(const A& a, const B& b) {
  return detail::combined<detail::binary::equal>(a, b);
}

/// 1 where `a != b`, as NaN always is, else 0.
template <class A, class B>
  requires operands<A, B>
auto operator!=(const A& a, const B& b) {
  return detail::combined<detail::binary::not_equal>(a, b);
}

/// Negation, of a signed type.
template <readable A>
auto operator-(const A& a) {
  return detail::typed<detail::negated_type(pixel_type_of<detail::pixel_of<A>>), A>(
      detail::negated(detail::term_of(a)));
}

/// 1 where `a` is 0, else 0, as uint8.
template <readable A>
auto operator!(const A& a) {
  return detail::combined<detail::binary::equal>(a, 0);
}

/// `evaluate(dst + b, dst)`, at once.
template <writable Dst, operand B>
void operator+=(Dst&& dst, const B& b) {
  clespan::evaluate(dst + b, dst);
}

/// `evaluate(dst - b, dst)`, at once.
template <writable Dst, operand B>
void operator-=(Dst&& dst, const B& b) {
  clespan::evaluate(dst - b, dst);
}

/// `evaluate(dst * b, dst)`, at once.
template <writable Dst, operand B>
void operator*=(Dst&& dst, const B& b) {
  clespan::evaluate(dst * b, dst);
}

/// `evaluate(dst / b, dst)`, at once.
template <writable Dst, operand B>
void operator/=(Dst&& dst, const B& b) {
  clespan::evaluate(dst / b, dst);
}

}  // namespace clespan
