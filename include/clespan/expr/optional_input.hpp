#pragma once

#include <cstddef>

#include <clespan/expr/frames.hpp>

namespace clespan {

/// For an optional_input whose rank the operation checks when it runs.
inline constexpr std::size_t any_rank = 0;

/// An array, view or expression of any pixel type that an operation can do without. It keeps the
/// memory alive, and copies nothing.
template <std::size_t Rank>
class optional_input {
 public:
  optional_input() = default;

  template <readable_or_frames Src>
  optional_input(const Src& src) : state_(detail::term_of(src)) {
    static_assert(Rank == any_rank || Src::rank() == Rank, "clespan: the arrays differ in rank");
  }

  [[nodiscard]] bool has_value() const { return !state_.is_scalar(); }

 private:
  friend struct detail::access;

  detail::term state_ = true;  // a number while there is no array
};

}  // namespace clespan
