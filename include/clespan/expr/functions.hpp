#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include <clespan/expr/operators.hpp>

namespace clespan {

/// `a` where `condition` is not 0, else `b`, in the smallest type that holds both. Throws
/// argument_error for an integer scalar that the type of the array beside it does not hold.
template <class Condition, class A, class B>
  requires operands<Condition, A, B>
auto where(const Condition& condition, const A& a, const B& b) {
  constexpr pixel_type type =
      detail::common_type(detail::operand_type_of<A>(), detail::operand_type_of<B>());
  return detail::typed<type, Condition, A, B>(
      detail::choose(detail::term_of(condition), detail::term_of(a), detail::term_of(b)));
}

/// `a` as `T`: toward zero and saturating, with 0 for NaN in an integer.
template <pixel T, readable A>
auto cast(const A& a) {
  return detail::access::make<expression<T, A::rank()>>(
      detail::convert(detail::term_of(a), pixel_type_of<T>, detail::rounding::toward_zero));
}

/// The lesser, or the one that is not NaN, typed as by where().
template <class A, class B>
  requires operands<A, B>
auto fmin(const A& a, const B& b) {
  return detail::combined<detail::binary::minimum>(a, b);
}

/// The greater, or the one that is not NaN, typed as by where().
template <class A, class B>
  requires operands<A, B>
auto fmax(const A& a, const B& b) {
  return detail::combined<detail::binary::maximum>(a, b);
}

/// The magnitude. Signed integers widen as for `-a`.
template <readable A>
auto abs(const A& a) {
  return detail::typed<detail::magnitude_type(pixel_type_of<detail::pixel_of<A>>), A>(
      detail::magnitude(detail::term_of(a)));
}

/// A function of your own for expressions: one OpenCL C expression of operands named a, b, c and so
/// on. They and the result are `T`, as by cast(); without one, float, or double if an array is.
///
///     const cle::pointwise_function softplus("log1p(exp(a))");
///
/// Evaluation throws build_error if the code does not compile.
template <class T = void>
class pointwise_function {
  static_assert(std::is_void_v<T> || pixel<T>, "clespan: T must be a pixel type");

 public:
  explicit pointwise_function(std::string code) : code_(std::move(code)) {}

  /// Throws shape_error if the operands do not broadcast.
  template <class... X>
    requires operands<X...>
  auto operator()(const X&... x) const {
    static_assert(sizeof...(X) <= 26, "clespan: a pointwise function has operands a to z");
    using real = detail::type_named<detail::real_type({detail::operand_type_of<X>().type...})>;
    constexpr pixel_type type = pixel_type_of<detail::chosen_or<T, real>>;
    return detail::typed<type, X...>(detail::formula(
        type, code_,
        {detail::convert(detail::term_of(x), type, detail::rounding::toward_zero)...}));
  }

 private:
  std::string code_;
};

/// `a` to the power `b`, in float, or in double if an array is.
template <class A, class B>
  requires operands<A, B>
auto pow(const A& a, const B& b) {
  return pointwise_function<>("pow(a, b)")(a, b);
}

/// The angle of the point (x, y) in radians, typed as by pow().
template <class Y, class X>
  requires operands<Y, X>
auto atan2(const Y& y, const X& x) {
  return pointwise_function<>("atan2(a, b)")(y, x);
}

/// `sqrt(a * a + b * b)` without overflow on the way, typed as by pow().
template <class A, class B>
  requires operands<A, B>
auto hypot(const A& a, const B& b) {
  return pointwise_function<>("hypot(a, b)")(a, b);
}

}  // namespace clespan
