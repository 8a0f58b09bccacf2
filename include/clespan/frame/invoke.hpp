#pragma once

// The step from a typed call to an untyped body, which is all that users compile of an operation.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <clespan/base/border.hpp>
#include <clespan/frame/frame_loop.hpp>

namespace clespan::detail {

class call;
struct filter_call;

/// A parameter for each axis, as a body takes it.
using axis_values = std::span<const double>;

/// Runs `body` in the frame, and returns its output, if it has one. `inputs` start with the first,
/// and may hold nulls. Without `dst`, the output is a new buffer of `result_type`.
array_ref run_body(std::string_view name, std::initializer_list<const term*> inputs,
                   const array_ref* dst, pixel_type result_type, function_ref<void(call&)> body);
array_ref run_body(std::string_view name, std::initializer_list<const term*> inputs,
                   const array_ref* dst, pixel_type result_type,
                   function_ref<void(const filter_call&)> body);

/// As above, for options with a border for each axis. The body is told which one it is to apply.
array_ref run_body(std::string_view name, std::initializer_list<const term*> inputs,
                   const array_ref* dst, pixel_type result_type, const axis_borders& modes,
                   function_ref<void(call&, border)> body);
array_ref run_body(std::string_view name, std::initializer_list<const term*> inputs,
                   const array_ref* dst, pixel_type result_type, const axis_borders& modes,
                   function_ref<void(const filter_call&, border)> body);

/// The pixel type of the array that an operation returns, and its rank if that is not the input's.
template <class T, std::size_t Rank>
struct result_tag {
  frame_calls calls = frame_calls::one_for_each;
};
template <class T, std::size_t Rank = 0>
inline constexpr result_tag<T, Rank> returns{};
/// As `returns`, of a body that can take many planes at once, as frames. See frame_choice.
template <class T>
inline constexpr result_tag<T, 0> batched{frame_calls::one_for_planes};
/// Likewise, of a body that sees to frames of any shape itself.
template <class T>
inline constexpr result_tag<T, 0> whole_stack{frame_calls::one};

/// An argument as a body takes it: an array as a term, and anything for each axis as a span.
template <class Argument>
decltype(auto) erased(std::string_view /*name*/, const Argument& argument) {
  if constexpr (readable_or_frames<Argument>) {
    return term_of(argument);
  } else {
    return (argument);
  }
}
template <class T, std::size_t Rank>
std::span<const T> erased(std::string_view name, const per_axis<T, Rank>& values) {
  return values.values(name);
}
template <class T>
T erased(std::string_view name, const whole<T>& number) {
  return number.value(name);
}
template <std::size_t Rank>
dims erased(std::string_view /*name*/, const shape<Rank>& extents) {
  return dims_of(extents);
}

template <class Argument>
const term* as_input(const Argument& argument) {
  if constexpr (std::is_same_v<Argument, term>) {
    return &argument;
  } else {
    return nullptr;
  }
}

template <class Options>
concept has_axis_borders = std::same_as<decltype(Options::borders), axis_borders>;

/// Those of the options among the arguments.
template <class First, class... Rest>
const axis_borders& borders_among(const First& first, const Rest&... rest) {
  if constexpr (has_axis_borders<First>) {
    return first.borders;
  } else {
    return borders_among(rest...);
  }
}

template <class Argument>
decltype(auto) with_one_border(const Argument& argument, border mode) {
  if constexpr (has_axis_borders<Argument>) {
    Argument options = argument;
    options.border = mode;
    options.borders = {};
    return options;
  } else {
    return (argument);
  }
}

/// Shared by the calls of one body on arrays of any types.
template <class Frame, class... Parameters, class... Erased>
array_ref run_erased(std::string_view name, const array_ref* dst, pixel_type result_type,
                     void (*body)(Frame&, Parameters...), const term& src,
                     const Erased&... arguments) {
  if constexpr ((has_axis_borders<Erased> || ...)) {
    if (const axis_borders& modes = borders_among(arguments...); modes.size() > 0) {
      const auto run_with = [&](Frame& frame, border mode) {
        body(frame, with_one_border(arguments, mode)...);
      };
      return run_body(name, {&src, as_input(arguments)...}, dst, result_type, modes,
                      function_ref<void(Frame&, border)>(run_with));
    }
  }
  const auto run = [&](Frame& frame) { body(frame, arguments...); };
  return run_body(name, {&src, as_input(arguments)...}, dst, result_type,
                  function_ref<void(Frame&)>(run));
}

/// Stands for the output in the form of an operation that returns a new array.
struct new_array {};

/// Calls `body` with a `call&` or a `const filter_call&`, as it asks, and the erased `arguments`.
template <class Dst, class T, std::size_t Rank, class Frame, class... Parameters, class Src,
          class... Arguments>
auto run_operation(std::string_view name, const Dst& dst, result_tag<T, Rank> result,
                   void (*body)(Frame&, Parameters...), const Src& src,
                   const Arguments&... arguments) {
  constexpr std::size_t rank = Rank == 0 ? Src::rank() : Rank;
  if constexpr (std::is_same_v<Frame, const filter_call>) require_spatial<Src>();
  static_assert(is_frames<Src> || !(is_frames<Dst> || ... || is_frames<Arguments>),
                "clespan: the first input must be as_frames() too");
  if constexpr (is_frames<Src>) {
    const auto run = [&](const frame_choice& which, const array_ref* out) {
      return run_erased(name, out, pixel_type_of<T>, body, which.of(term_of(src)),
                        which.of(erased(name, arguments))...);
    };
    // A body that takes all planes at once would see each frame's kernel as a plane of one.
    const bool would_mix =
        result.calls == frame_calls::one_for_planes && (is_frames<Arguments> || ...);
    const frame_loop loop{name, term_of(src), would_mix ? frame_calls::one_for_each : result.calls,
                          run};
    if constexpr (std::is_same_v<Dst, new_array>) {
      return access::make<frame_stack<T, rank>>(loop.into_new(pixel_type_of<T>, rank));
    } else {
      static_assert(is_frames<Dst> && Dst::rank() == rank,
                    "clespan: dst must be as_frames() too, with the rank of the result");
      loop.into(access::state(dst));
    }
  } else if constexpr (std::is_same_v<Dst, new_array>) {
    return access::make<device_array<T, rank>>(run_erased(
        name, nullptr, pixel_type_of<T>, body, term_of(src), erased(name, arguments)...));
  } else {
    static_assert(Rank != 0 || Dst::rank() == rank, "clespan: the arrays differ in rank");
    static_assert(Rank == 0 || Dst::rank() == rank, "clespan: dst has not the rank of the result");
    run_erased(name, &ref_of(dst), pixel_type_of<T>, body, term_of(src),
               erased(name, arguments)...);
  }
}

/// For an operation that changes `dst`, which the body gets as its first input too.
template <class Frame, class... Parameters, class Dst, class... Arguments>
void run_in_place(std::string_view name, void (*body)(Frame&, Parameters...), const Dst& dst,
                  const Arguments&... arguments) {
  run_operation(name, dst, returns<pixel_of<Dst>>, body, dst, arguments...);
}

/// For an operation whose answer is no array: returns what `body` does.
template <class Answer, class... Parameters, class Src, class... Arguments>
Answer run_for_answer(std::string_view name, Answer (*body)(call&, Parameters...), const Src& src,
                      const Arguments&... arguments) {
  if constexpr ((has_axis_borders<Arguments> || ...))
    refuse_axis_borders(name, borders_among(arguments...));
  const auto run = [&](const term& first, const auto&... rest) {
    std::optional<Answer> answer;
    const auto ask = [&](call& frame) { answer.emplace(body(frame, rest...)); };
    run_body(name, {&first, as_input(rest)...}, nullptr, first.type(),
             function_ref<void(call&)>(ask));
    return *std::move(answer);  // NOLINT(bugprone-unchecked-optional-access): or it threw
  };
  return run(term_of(src), erased(name, arguments)...);
}

// What an operation asks of the types of its inputs. Each returns the array that it checks.

template <class Array>
const Array& spatial(const Array& array) {
  require_spatial<Array>();
  return array;
}

template <class Array>
const Array& as_stack(const Array& array) {
  static_assert(Array::rank() == 3, "clespan: this operation takes a stack: an array of rank 3");
  return array;
}

template <class Src, class Array>
const Array& of_rank_of(const Array& array) {
  require_same_rank<Src, Array>();
  return array;
}

template <class Labels>
constexpr void require_labels() {
  require_spatial<Labels>();
  static_assert(std::integral<pixel_of<Labels>>,
                "clespan: labels are integers; see the order of the arguments, or convert them "
                "with copy<std::uint32_t>(labels)");
}

template <class Labels>
const Labels& as_labels(const Labels& labels) {
  require_labels<Labels>();
  return labels;
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/frame/impl/invoke.ipp>
#endif
