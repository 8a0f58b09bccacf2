#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>

// What the named pointwise operations share: each is a recipe for a term.

namespace clespan::detail {

struct pointwise_call;

struct recipe {
  std::string_view name;
  term (*make)(const pointwise_call&);
  std::string_view real_code{};     // of operands a, b, c and d
  std::string_view integer_code{};  // for integers, if those must not pass through a real type
  binary relation = binary::equal;
  bool broadcasts = false;  // whether the other images may be smaller than the first
};

/// What a recipe makes its term from.
struct pointwise_call {
  recipe how;
  std::vector<term> operands;  // the first is an image
  pixel_type dst;
  pixel_type real;  // to compute in

  [[nodiscard]] const term& operator[](std::size_t index) const { return operands[index]; }
  /// An operand in the type of dst, as copy() converts.
  [[nodiscard]] term copied(std::size_t index) const {
    return convert(operands[index], dst, rounding::toward_zero);
  }
};

void run_recipe(const recipe& how, const term& src, std::initializer_list<term> others,
                const array_ref& dst);

/// Runs a recipe into `dst`, or if there is none into a new array of `T`, which it returns.
template <class T, class Src, class... Dst>
auto pointwise(const recipe& how, const Src& src, std::initializer_list<term> others,
               const Dst&... dst) {
  static_assert(sizeof...(Dst) <= 1, "clespan: too many arrays for this operation");
  if constexpr (sizeof...(Dst) == 0) {
    auto result = create_result<T>(how.name, src);
    run_recipe(how, term_of(src), others, ref_of(result));
    return result;
  } else {
    (require_same_rank<Src, Dst>(), ...);
    run_recipe(how, term_of(src), others, ref_of(dst)...);
  }
}

/// As pointwise(), for two images of one rank.
template <class T, class Src0, class Src1, class... Dst>
auto pairwise(const recipe& how, const Src0& src0, const Src1& src1, const Dst&... dst) {
  require_same_rank<Src0, Src1>();
  return pointwise<T>(how, src0, {term_of(src1)}, dst...);
}

/// The type that a selection from these arrays returns.
template <class A, class B>
using common_for = type_named<common_type(operand_type_of<A>(), operand_type_of<B>())>;

term make_arithmetic(const pointwise_call& call);

/// Real arithmetic. `exact_code`, if given, does the same for integers by exact.cl.
constexpr recipe arithmetic(std::string_view name, std::string_view real_code,
                            std::string_view exact_code = {}) {
  return {name, make_arithmetic, real_code, exact_code};
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/recipe.ipp>
#endif
