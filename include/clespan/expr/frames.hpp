#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <clespan/expr/expression.hpp>

namespace clespan {

/// Independent images of rank `Rank` along the first axis of one array: the time points of a film,
/// or the wells of a plate. An operation gives for each frame what it gives for that image alone,
/// and takes its parameters for one frame. Like a view, this keeps the memory alive, and copies of
/// it show the same pixels. `T` is const if it only reads.
template <class T, std::size_t Rank>
class frame_stack {
 public:
  using value_type = std::remove_const_t<T>;

  /// That of one frame.
  [[nodiscard]] static constexpr std::size_t rank() noexcept { return Rank; }
  /// The number of frames.
  [[nodiscard]] std::size_t count() const noexcept { return state_.extents[0]; }

  /// All frames as one array, for transfers and expressions.
  [[nodiscard]] device_view<T, Rank + 1> stack() const {
    return detail::access::make<device_view<T, Rank + 1>>(state_);
  }
  /// One frame. Throws shape_error if there is none of that number.
  [[nodiscard]] device_view<T, Rank> operator[](whole<std::int64_t> frame) const {
    return stack().slice(0, frame);
  }

 private:
  friend struct detail::access;

  explicit frame_stack(detail::array_ref state) : state_(std::move(state)) {}

  detail::array_ref state_;
};

/// Marks the first axis of an array or view as independent frames, without a copy. An expression
/// is computed first.
template <class Stack>
  requires readable<std::remove_cvref_t<Stack>>
[[nodiscard]] auto as_frames(Stack&& stack) {
  constexpr std::size_t rank = detail::rank_of<Stack>;
  static_assert(rank >= 2 && rank <= 4,
                "clespan: frames have 1 to 3 axes, after the one that counts them");
  using pixels = detail::pixel_of<Stack>;
  using element = std::conditional_t<writable<Stack>, pixels, const pixels>;
  return detail::access::make<frame_stack<element, rank - 1>>(detail::ref_of(stack));
}

namespace detail {

template <class Array>
inline constexpr bool is_frames = false;
template <class T, std::size_t Rank>
inline constexpr bool is_frames<frame_stack<T, Rank>> = true;

template <class T, std::size_t Rank>
inline constexpr bool can_write<frame_stack<T, Rank>> = !std::is_const_v<T>;
template <class T, std::size_t Rank>
inline constexpr bool can_write<const frame_stack<T, Rank>> = !std::is_const_v<T>;

template <class T, std::size_t Rank>
term term_of(const frame_stack<T, Rank>& frames) {
  term all(access::state(frames));
  all.draft().has_frames = true;
  return all;
}

}  // namespace detail

/// What most operations take as an input: an array, a view, an expression, or as_frames() of one.
template <class Array>
concept readable_or_frames = readable<Array> || detail::is_frames<Array>;

}  // namespace clespan
