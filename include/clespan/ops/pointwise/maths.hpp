#pragma once

/// \file
/// Functions of one array. `f(src)` is an expression of float, or of double for double pixels.
/// `f(src, dst)` computes at once, as evaluate() does, and throws shape_error if the shapes differ.

#include <string_view>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {

/// A function of `a` in OpenCL C, and the same for integers if those must not pass through a real.
struct function_code {
  std::string_view of_reals;
  std::string_view of_integers{};
};

term in_real_type(const term& x, const function_code& code);
term in_own_type(const term& x, const function_code& code);
void write_in_real_type(call& user, const function_code& code);
void write_in_own_type(call& user, const function_code& code);

template <class Src>
using real_type_for = real_for<Src>;
template <class Src>
using own_type_for = pixel_of<Src>;

}  // namespace detail

// Declares `expression name(src)` and `void name(src, dst)`.
#define CLESPAN_FUNCTION(name, type, ...)                                                    \
  template <readable Src>                                                                    \
  auto name(const Src& src) {                                                                \
    return detail::typed<pixel_type_of<detail::type##_for<Src>>, Src>(                       \
        detail::in_##type(detail::term_of(src), {__VA_ARGS__}));                             \
  }                                                                                          \
  template <readable Src, writable Dst>                                                      \
  void name(const Src& src, Dst&& dst) {                                                     \
    detail::run_operation(#name, dst, detail::returns<detail::pixel_of<Dst>>,                \
                          detail::write_in_##type, src, detail::function_code{__VA_ARGS__}); \
  }                                                                                          \
  CLESPAN_EXPLAIN_MISTAKES(name)

/// `|src|`. abs() keeps integers.
CLESPAN_FUNCTION(absolute, real_type, "fabs(a)", "exact_size(EXACT(a))");

/// `-src`. The operator keeps integers.
CLESPAN_FUNCTION(invert, real_type, "-a", "exact_difference(EXACT(0), EXACT(a))");

/// `src * src`.
CLESPAN_FUNCTION(square, real_type, "a * a", "exact_square(EXACT(a))");

/// `1 / src`.
CLESPAN_FUNCTION(reciprocal, real_type, "1 / a");

/// The square root.
CLESPAN_FUNCTION(square_root, real_type, "sqrt(a)");

/// The cube root.
CLESPAN_FUNCTION(cubic_root, real_type, "cbrt(a)");

/// e to the power `src`.
CLESPAN_FUNCTION(exponential, real_type, "exp(a)");

/// 2 to the power `src`.
CLESPAN_FUNCTION(exponential2, real_type, "exp2(a)");

/// 10 to the power `src`.
CLESPAN_FUNCTION(exponential10, real_type, "exp10(a)");

/// The natural logarithm.
CLESPAN_FUNCTION(logarithm, real_type, "log(a)");

/// The logarithm to base 2.
CLESPAN_FUNCTION(logarithm2, real_type, "log2(a)");

/// The logarithm to base 10.
CLESPAN_FUNCTION(logarithm10, real_type, "log10(a)");

/// The sine of radians.
CLESPAN_FUNCTION(sin, real_type, "sin(a)");

/// The cosine of radians.
CLESPAN_FUNCTION(cos, real_type, "cos(a)");

/// The tangent of radians.
CLESPAN_FUNCTION(tan, real_type, "tan(a)");

/// The inverse sine, in radians.
CLESPAN_FUNCTION(asin, real_type, "asin(a)");

/// The inverse cosine, in radians.
CLESPAN_FUNCTION(acos, real_type, "acos(a)");

/// The inverse tangent, in radians.
CLESPAN_FUNCTION(atan, real_type, "atan(a)");

/// The hyperbolic sine.
CLESPAN_FUNCTION(sinh, real_type, "sinh(a)");

/// The hyperbolic cosine.
CLESPAN_FUNCTION(cosh, real_type, "cosh(a)");

/// The hyperbolic tangent.
CLESPAN_FUNCTION(tanh, real_type, "tanh(a)");

/// `src * pi / 180`.
CLESPAN_FUNCTION(degrees_to_radians, real_type, "radians(a)");

/// `src * 180 / pi`.
CLESPAN_FUNCTION(radians_to_degrees, real_type, "degrees(a)");

/// Rounds down, in the type of `src`.
CLESPAN_FUNCTION(floor, own_type, "floor(a)", "a");

/// Rounds up, in the type of `src`.
CLESPAN_FUNCTION(ceil, own_type, "ceil(a)", "a");

/// Rounds toward zero, in the type of `src`.
CLESPAN_FUNCTION(truncate, own_type, "trunc(a)", "a");

/// Rounds to nearest, with halves away from zero, in the type of `src`.
CLESPAN_FUNCTION(round, own_type, "round(a)", "a");

/// -1, 0 or 1, and NaN for NaN, in the type of `src`.
CLESPAN_FUNCTION(sign, own_type, "a != a ? a : sign(a)", "(a > 0) - (a < 0)");

/// square_root(), by its name in C++.
CLESPAN_FUNCTION(sqrt, real_type, "sqrt(a)");

/// cubic_root(), by its name in C++.
CLESPAN_FUNCTION(cbrt, real_type, "cbrt(a)");

/// exponential(), by its name in C++.
CLESPAN_FUNCTION(exp, real_type, "exp(a)");

/// exponential2(), by its name in C++.
CLESPAN_FUNCTION(exp2, real_type, "exp2(a)");

/// logarithm(), by its name in C++.
CLESPAN_FUNCTION(log, real_type, "log(a)");

/// logarithm2(), by its name in C++.
CLESPAN_FUNCTION(log2, real_type, "log2(a)");

/// logarithm10(), by its name in C++.
CLESPAN_FUNCTION(log10, real_type, "log10(a)");

/// truncate(), by its name in C++.
CLESPAN_FUNCTION(trunc, own_type, "trunc(a)", "a");

#undef CLESPAN_FUNCTION

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/maths.ipp>
#endif
