#pragma once

/// \file
/// Functions of one array. `f(src)` is an expression of float, or of double for double pixels.
/// `f(src, dst)` computes at once, as evaluate() does, and throws shape_error if the shapes differ.

#include <clespan/ops/pointwise/recipe.hpp>

namespace clespan {
namespace detail {

template <class Src, class... Dst>
auto real_maths(const recipe& how, const Src& src, const Dst&... dst) {
  if constexpr (sizeof...(Dst) == 0) {
    return typed<pixel_type_of<real_for<Src>>, Src>(real_formula(how.real_code, term_of(src)));
  } else {
    pointwise<void>(how, src, {}, dst...);
  }
}

term in_own_type(const recipe& how, const term& x);
inline term make_in_own_type(const pointwise_call& call) { return in_own_type(call.how, call[0]); }

template <class Src, class... Dst>
auto own_type_maths(const recipe& how, const Src& src, const Dst&... dst) {
  if constexpr (sizeof...(Dst) == 0) {
    return typed<pixel_type_of<pixel_of<Src>>, Src>(in_own_type(how, term_of(src)));
  } else {
    pointwise<void>(how, src, {}, dst...);
  }
}

}  // namespace detail

/// `|src|`. abs() keeps integers.
template <readable Src, writable... Dst>
[[nodiscard]] auto absolute(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("absolute", "fabs(a)", "exact_size(EXACT(a))"), src,
                            dst...);
}

/// `-src`. The operator keeps integers.
template <readable Src, writable... Dst>
[[nodiscard]] auto invert(const Src& src, Dst&&... dst) {
  return detail::real_maths(
      detail::arithmetic("invert", "-a", "exact_difference(EXACT(0), EXACT(a))"), src, dst...);
}

/// `src * src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto square(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("square", "a * a", "exact_square(EXACT(a))"), src,
                            dst...);
}

/// `1 / src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto reciprocal(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("reciprocal", "1 / a"), src, dst...);
}

/// The square root.
template <readable Src, writable... Dst>
[[nodiscard]] auto square_root(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("square_root", "sqrt(a)"), src, dst...);
}

/// The cube root.
template <readable Src, writable... Dst>
[[nodiscard]] auto cubic_root(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("cubic_root", "cbrt(a)"), src, dst...);
}

/// e to the power `src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto exponential(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("exponential", "exp(a)"), src, dst...);
}

/// 2 to the power `src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto exponential2(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("exponential2", "exp2(a)"), src, dst...);
}

/// 10 to the power `src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto exponential10(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("exponential10", "exp10(a)"), src, dst...);
}

/// The natural logarithm.
template <readable Src, writable... Dst>
[[nodiscard]] auto logarithm(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("logarithm", "log(a)"), src, dst...);
}

/// The logarithm to base 2.
template <readable Src, writable... Dst>
[[nodiscard]] auto logarithm2(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("logarithm2", "log2(a)"), src, dst...);
}

/// The logarithm to base 10.
template <readable Src, writable... Dst>
[[nodiscard]] auto logarithm10(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("logarithm10", "log10(a)"), src, dst...);
}

/// The sine of radians.
template <readable Src, writable... Dst>
[[nodiscard]] auto sin(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("sin", "sin(a)"), src, dst...);
}

/// The cosine of radians.
template <readable Src, writable... Dst>
[[nodiscard]] auto cos(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("cos", "cos(a)"), src, dst...);
}

/// The tangent of radians.
template <readable Src, writable... Dst>
[[nodiscard]] auto tan(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("tan", "tan(a)"), src, dst...);
}

/// The inverse sine, in radians.
template <readable Src, writable... Dst>
[[nodiscard]] auto asin(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("asin", "asin(a)"), src, dst...);
}

/// The inverse cosine, in radians.
template <readable Src, writable... Dst>
[[nodiscard]] auto acos(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("acos", "acos(a)"), src, dst...);
}

/// The inverse tangent, in radians.
template <readable Src, writable... Dst>
[[nodiscard]] auto atan(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("atan", "atan(a)"), src, dst...);
}

/// The hyperbolic sine.
template <readable Src, writable... Dst>
[[nodiscard]] auto sinh(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("sinh", "sinh(a)"), src, dst...);
}

/// The hyperbolic cosine.
template <readable Src, writable... Dst>
[[nodiscard]] auto cosh(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("cosh", "cosh(a)"), src, dst...);
}

/// The hyperbolic tangent.
template <readable Src, writable... Dst>
[[nodiscard]] auto tanh(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("tanh", "tanh(a)"), src, dst...);
}

/// `src * pi / 180`.
template <readable Src, writable... Dst>
[[nodiscard]] auto degrees_to_radians(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("degrees_to_radians", "radians(a)"), src, dst...);
}

/// `src * 180 / pi`.
template <readable Src, writable... Dst>
[[nodiscard]] auto radians_to_degrees(const Src& src, Dst&&... dst) {
  return detail::real_maths(detail::arithmetic("radians_to_degrees", "degrees(a)"), src, dst...);
}

/// Rounds down, in the type of `src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto floor(const Src& src, Dst&&... dst) {
  return detail::own_type_maths({"floor", detail::make_in_own_type, "floor(a)", "a"}, src, dst...);
}

/// Rounds up, in the type of `src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto ceil(const Src& src, Dst&&... dst) {
  return detail::own_type_maths({"ceil", detail::make_in_own_type, "ceil(a)", "a"}, src, dst...);
}

/// Rounds toward zero, in the type of `src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto truncate(const Src& src, Dst&&... dst) {
  return detail::own_type_maths({"truncate", detail::make_in_own_type, "trunc(a)", "a"}, src,
                                dst...);
}

/// Rounds to nearest, with halves away from zero, in the type of `src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto round(const Src& src, Dst&&... dst) {
  return detail::own_type_maths({"round", detail::make_in_own_type, "round(a)", "a"}, src, dst...);
}

/// -1, 0 or 1, and NaN for NaN, in the type of `src`.
template <readable Src, writable... Dst>
[[nodiscard]] auto sign(const Src& src, Dst&&... dst) {
  return detail::own_type_maths(
      {"sign", detail::make_in_own_type, "a != a ? a : sign(a)", "(a > 0) - (a < 0)"}, src, dst...);
}

/// square_root(), by its name in C++.
template <readable Src, writable... Dst>
[[nodiscard]] auto sqrt(const Src& src, Dst&&... dst) {
  return clespan::square_root(src, dst...);
}

/// cubic_root(), by its name in C++.
template <readable Src, writable... Dst>
[[nodiscard]] auto cbrt(const Src& src, Dst&&... dst) {
  return clespan::cubic_root(src, dst...);
}

/// exponential(), by its name in C++.
template <readable Src, writable... Dst>
[[nodiscard]] auto exp(const Src& src, Dst&&... dst) {
  return clespan::exponential(src, dst...);
}

/// exponential2(), by its name in C++.
template <readable Src, writable... Dst>
[[nodiscard]] auto exp2(const Src& src, Dst&&... dst) {
  return clespan::exponential2(src, dst...);
}

/// logarithm(), by its name in C++.
template <readable Src, writable... Dst>
[[nodiscard]] auto log(const Src& src, Dst&&... dst) {
  return clespan::logarithm(src, dst...);
}

/// logarithm2(), by its name in C++.
template <readable Src, writable... Dst>
[[nodiscard]] auto log2(const Src& src, Dst&&... dst) {
  return clespan::logarithm2(src, dst...);
}

/// logarithm10(), by its name in C++.
template <readable Src, writable... Dst>
[[nodiscard]] auto log10(const Src& src, Dst&&... dst) {
  return clespan::logarithm10(src, dst...);
}

/// truncate(), by its name in C++.
template <readable Src, writable... Dst>
[[nodiscard]] auto trunc(const Src& src, Dst&&... dst) {
  return clespan::truncate(src, dst...);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/maths.ipp>
#endif
