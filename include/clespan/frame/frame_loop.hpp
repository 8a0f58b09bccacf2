#pragma once

// Operations on as_frames(): all frames in one call of a body that can take them, else one by one.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/base/function_ref.hpp>
#include <clespan/expr/frames.hpp>

namespace clespan::detail {

/// Values for each axis of a frame, perhaps after a zero for the axis of the frames.
template <class T>
struct stack_axis_values {
  std::array<T, 4> values{};
  std::size_t count = 0;

  operator std::span<const T>() const { return {values.data(), count}; }
};

/// Turns the arguments that a user gave for frames into those of one call of a body.
///
/// In a call for all frames, values for each axis start with 0 or false, and arrays that all frames
/// share start with an axis of extent 1.
struct frame_choice {
  std::string_view name;  // of the operation
  std::size_t frames;
  std::optional<std::size_t> frame;  // or all

  /// Throws shape_error for another number of frames.
  [[nodiscard]] term of(const term& input) const;

  template <class T>
  [[nodiscard]] stack_axis_values<T> of(std::span<const T> values) const {
    stack_axis_values<T> own{.count = values.size() + (frame ? 0 : 1)};
    std::copy_backward(values.begin(), values.end(), own.values.data() + own.count);
    return own;
  }

  template <class Other>
  [[nodiscard]] Other of(const Other& other) const {
    return other;
  }
};

/// `one_for_planes` is one call for at least two planes that have no axis of extent 1.
enum class frame_calls : std::uint8_t { one_for_each, one_for_planes, one };

struct frame_loop {
  std::string_view name;
  term src;
  frame_calls calls;
  /// Calls the body with an output, or with null, and returns its output.
  function_ref<array_ref(const frame_choice&, const array_ref*)> run;

  /// `type` and `rank` are those of one frame's result.
  [[nodiscard]] array_ref into_new(pixel_type type, std::size_t rank) const;

  void into(const array_ref& dst) const;

  [[nodiscard]] std::size_t frames() const { return src.extents()[0]; }
  [[nodiscard]] bool is_one_call() const;
  void fill(const array_ref& stack, std::size_t first) const;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/frame/impl/frame_loop.ipp>
#endif
