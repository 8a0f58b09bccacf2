#pragma once

// Turns a row's generic call into a few plain functions. All else is compiled once for all rows.

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "array.hpp"
#include "cases/inputs.hpp"

namespace cases {

/// How a check has rearranged the scene.
struct arrangement {
  /// Axis k of the inputs, padded to three, is axis `order[k]` of the scene.
  std::array<std::size_t, 3> order{0, 1, 2};
  std::size_t scene_rank = 3;
  /// Into how many parts each pixel was cut along x.
  double refinement = 1;
};

/// The `zyx` of a row's call.
template <std::size_t Rank>
struct axes : arrangement {
  static constexpr std::size_t rank = Rank;

  /// A value for each axis of the inputs, from those for the axes of a volume.
  template <class Z, class Y, class X>
  auto operator()(Z z, Y y, X x) const {
    using value = std::common_type_t<Z, Y, X>;
    const std::array all{static_cast<value>(z), static_cast<value>(y), static_cast<value>(x)};
    std::array<value, Rank> own{};
    for (std::size_t axis = 0; axis < Rank; ++axis) own[axis] = all[order[axis + 3 - Rank]];
    return own;
  }
  [[nodiscard]] cle::shape<Rank> shape(std::size_t z, std::size_t y, std::size_t x) const {
    return (*this)(z, y, x);
  }
  [[nodiscard]] std::array<double, Rank> spacing(double z, double y, double x) const {
    return (*this)(z, y, x / refinement);
  }
  /// The other way, for a table's columns: a value for each axis of the scene, in its order.
  template <class Values>
  [[nodiscard]] numbers of_scene(const Values& own) const {
    numbers all(3);
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      all[order[axis + 3 - Rank]] = static_cast<double>(own[axis]);
    }
    return {all.end() - static_cast<std::ptrdiff_t>(scene_rank), all.end()};
  }
};

/// The inputs, and then the output if there is one.
using arguments = std::array<array, 4>;
using erased_call = array (*)(const arguments&, const arrangement&);

inline constexpr std::array intensity_types{cle::pixel_type::float32, cle::pixel_type::uint16,
                                            cle::pixel_type::uint8, cle::pixel_type::int16};
template <std::size_t Index>
using intensity_type =
    std::tuple_element_t<Index, std::tuple<float, std::uint16_t, std::uint8_t, std::int16_t>>;

struct erased_input : recipe {
  bool takes_any_type = false;
  format form;  ///< With rank 0 for the scene's.
};

struct compiled_call {
  std::vector<erased_input> inputs;
  std::size_t rank = 3;  ///< The highest.
  std::uint32_t hash = 0;
  /// Which of `intensity_types` the row gets where it gets only one.
  std::size_t sampled = 0;
  /// For each of them, or only for the first if no input takes any type.
  std::array<erased_call, intensity_types.size()> returning{};
  // The rest are for the sampled type, and null where they do not apply.
  erased_call on_plane = nullptr;
  erased_call into_returned_type = nullptr;
  erased_call into_other_type = nullptr;
  cle::pixel_type other_type{};
  /// The call gives a view, as one that works in place does.
  bool may_change_inputs = false;
};

/// FNV-1a, which is the same everywhere.
constexpr std::uint32_t hash_of(std::string_view name) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return hash >> 8U;
}

constexpr bool names_output(std::string_view call) {
  return call.find("dst...") != std::string_view::npos;
}

/// Stands for `b` and `c` in a row with fewer inputs.
struct absent {};

template <class Kind, class T, std::size_t Rank>
struct view_for {
  using type = absent;
};
template <class Pixel, std::size_t Fixed, class T, std::size_t Rank>
struct view_for<input<Pixel, Fixed>, T, Rank> {
  using type = cle::device_view<std::conditional_t<std::is_same_v<Pixel, any>, T, Pixel>,
                                Fixed == 0 ? Rank : Fixed>;
};

template <class View>
View typed(const array& given) {
  if constexpr (std::is_same_v<View, absent>) {
    return {};
  } else {
    return given.as<typename View::value_type, View::rank()>();
  }
}

template <class Result>
inline constexpr bool is_view = false;
template <class T, std::size_t Rank>
inline constexpr bool is_view<cle::device_view<T, Rank>> = true;

template <class Result>
array as_array(Result&& result) {
  if constexpr (std::is_arithmetic_v<Result>) {
    return array(image(static_cast<double>(result)));
  } else if constexpr (std::is_same_v<Result, image>) {
    return array(std::forward<Result>(result));
  } else if constexpr (!cle::readable<Result>) {
    return array(image(numbers(std::begin(result), std::end(result))));
  } else if constexpr (!cle::writable<Result>) {
    return cases::as_array(evaluate(result));
  } else if constexpr (is_view<Result>) {
    return array(result);
  } else {
    return array(result.view());
  }
}

template <class Call, std::size_t Rank, class A, class B, class C, class... Dst>
array invoke(const arguments& in, const arrangement& how) {
  if constexpr (sizeof...(Dst) == 0) {
    return cases::as_array(
        Call{}(axes<Rank>{how}, typed<A>(in[0]), typed<B>(in[1]), typed<C>(in[2])));
  } else {
    Call{}(axes<Rank>{how}, typed<A>(in[0]), typed<B>(in[1]), typed<C>(in[2]),
           typed<Dst>(in[3])...);
    return in[3];
  }
}

/// The input's type where that is not the result's, so that the same program serves for aliasing.
template <class Input, class Result>
using other_output = std::conditional_t<
    !std::is_same_v<Input, Result>, Input,
    std::conditional_t<std::is_floating_point_v<Result> || sizeof(Result) == 2, std::int8_t,
                       std::conditional_t<sizeof(Result) == 1, float, std::uint16_t>>>;

template <class Pixel, std::size_t Rank>
void add_input(compiled_call& call, const input<Pixel, Rank>& kind) {
  constexpr bool takes_any = std::is_same_v<Pixel, any>;
  call.inputs.push_back(
      {kind, takes_any, {cle::pixel_type_of<std::conditional_t<takes_any, float, Pixel>>, Rank}});
}
inline void add_input(compiled_call& /*call*/, absent /*none*/) {}

template <class Kind>
inline constexpr bool takes_any_type = false;
template <std::size_t Rank>
inline constexpr bool takes_any_type<input<any, Rank>> = true;

template <class Call, class T, std::size_t Rank, class A, class B, class C, class... Dst>
inline constexpr erased_call call_for =
    invoke<Call, Rank, typename view_for<A, T, Rank>::type, typename view_for<B, T, Rank>::type,
           typename view_for<C, T, Rank>::type, Dst...>;

template <std::size_t Rank, std::size_t LowestRank, std::uint32_t Hash, bool HasOutput, class Call,
          class A, class B = absent, class C = absent>
compiled_call compile(Call /*call*/, const A& a, const B& b = {}, const C& c = {}) {
  constexpr bool any_type = takes_any_type<A> || takes_any_type<B> || takes_any_type<C>;
  constexpr std::size_t sampled = any_type ? Hash % intensity_types.size() : 0;
  using T = intensity_type<sampled>;
  using first = typename view_for<A, T, Rank>::type;
  using result = std::invoke_result_t<Call, axes<Rank>, first, typename view_for<B, T, Rank>::type,
                                      typename view_for<C, T, Rank>::type>;
  compiled_call call;
  add_input(call, a);
  add_input(call, b);
  add_input(call, c);
  call.rank = Rank;
  call.hash = Hash;
  call.sampled = sampled;
  call.may_change_inputs = is_view<result>;
  call.returning[0] = call_for<Call, intensity_type<0>, Rank, A, B, C>;
  if constexpr (any_type) {
    call.returning[1] = call_for<Call, intensity_type<1>, Rank, A, B, C>;
    call.returning[2] = call_for<Call, intensity_type<2>, Rank, A, B, C>;
    call.returning[3] = call_for<Call, intensity_type<3>, Rank, A, B, C>;
  }
  if constexpr (LowestRank < Rank) call.on_plane = call_for<Call, T, LowestRank, A, B, C>;
  if constexpr (HasOutput) {
    using returned = typename result::value_type;
    using other = other_output<typename first::value_type, returned>;
    call.into_returned_type =
        call_for<Call, T, Rank, A, B, C, cle::device_view<returned, result::rank()>>;
    call.into_other_type =
        call_for<Call, T, Rank, A, B, C, cle::device_view<other, result::rank()>>;
    call.other_type = cle::pixel_type_of<other>;
  }
  return call;
}

}  // namespace cases
