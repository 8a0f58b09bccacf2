#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include <clespan/array/create.hpp>
#include <clespan/expr/combine.hpp>
#include <clespan/expr/evaluation.hpp>

namespace clespan {

/// Pixels of type `T` that are not yet computed: what operators and maths functions return. It
/// keeps its arrays' memory alive, and reads their pixels each time it is evaluated. Every
/// operation takes it as an input.
template <class T, std::size_t Rank>
class [[nodiscard]] expression {
 public:
  using value_type = T;

  [[nodiscard]] static constexpr std::size_t rank() noexcept { return Rank; }
  /// Throws shape_error if there is no such axis.
  [[nodiscard]] std::size_t extent(std::size_t axis) const {
    detail::require_axis(axis, Rank);
    return state_.extents()[axis];
  }
  [[nodiscard]] clespan::shape<Rank> shape() const noexcept {
    clespan::shape<Rank> extents;
    for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] = state_.extents()[axis];
    return extents;
  }
  /// The number of pixels.
  [[nodiscard]] std::size_t size() const { return shape().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// That of its first array.
  [[nodiscard]] clespan::stream stream() const { return state_.anchor().home(); }
  [[nodiscard]] clespan::device device() const { return stream().device(); }

 private:
  friend struct detail::access;

  explicit expression(const detail::term& state) : state_(state) {}

  detail::term state_;
};

namespace detail {

template <class T, std::size_t Rank>
inline constexpr bool is_lazy<expression<T, Rank>> = true;

}  // namespace detail

/// What an expression is made of: an array, a view, another expression or a number.
template <class T>
concept operand = std::is_arithmetic_v<T> || readable<T>;

/// Operands that make an expression, since not all of them are numbers.
template <class... T>
concept operands = (operand<T> && ...) && (readable<T> || ...);

namespace detail {

/// The type-erased form of an operand. Unlike ref_of(), it evaluates nothing.
template <operand X>
term term_of(const X& x) {
  if constexpr (is_lazy<X>) {
    return access::state(x);
  } else if constexpr (readable<X>) {
    return ref_of(x);
  } else {
    return x;
  }
}

template <class X>
constexpr operand_type operand_type_of() {
  if constexpr (std::is_arithmetic_v<X>) {
    return {scalar_type_of<X>(), true};
  } else {
    return {pixel_type_of<pixel_of<X>>, false};
  }
}

/// The smallest pixel type that has the values of both arrays.
template <class A, class B>
using common_for =
    type_named<common_type({pixel_type_of<pixel_of<A>>}, {pixel_type_of<pixel_of<B>>})>;

template <class X>
inline constexpr std::size_t operand_rank = 0;
template <readable X>
inline constexpr std::size_t operand_rank<X> = X::rank();

/// `value`, which has the type `Type` and is made of operands `X`.
template <pixel_type Type, class... X>
auto typed(const term& value) {
  return access::make<expression<type_named<Type>, (std::max)({operand_rank<X>...})>>(value);
}

}  // namespace detail

/// Computes an expression in one kernel, into an array or view that may be one of its operands. An
/// integer `dst` gets values rounded to nearest (ties to even) and saturated, and 0 for NaN. Throws
/// shape_error.
template <readable Src, writable Dst>
void evaluate(const Src& src, Dst&& dst) {
  detail::require_same_rank<Src, Dst>();
  detail::assign("evaluate", detail::term_of(src), detail::ref_of(dst));
}

/// As above, into a new array of the expression's type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto evaluate(const Src& src) {
  auto dst = create<detail::chosen_or<T, detail::pixel_of<Src>>>(src.shape(), src.stream());
  clespan::evaluate(src, dst);
  return dst;
}

}  // namespace clespan
