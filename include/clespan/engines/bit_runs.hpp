#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include <clespan/engines/bit_mask.hpp>
#include <clespan/engines/runs.hpp>

namespace clespan::detail {

/// What a step asks of the pixels under its footprint.
struct bit_rule {
  bool seeks;    // the value of which one pixel is enough
  bool gives;    // the answer if there is one
  bool outside;  // the value beyond the edge
};

/// Steps with one footprint over the words of bit_masks of one size, by
/// kernels/morphology/bit_runs.cl.
class bit_stepper {
 public:
  bit_stepper(const operation& op, const int4& size, const run_list& runs, bit_rule rule);

  /// The words after a step. With `chosen`, its pixels take the answer, and the others `kept`'s.
  [[nodiscard]] array_ref step(const array_ref& words, const array_ref* chosen = nullptr,
                               const array_ref* kept = nullptr) const;

  /// Waits, and tells whether `now` equals each of the others.
  [[nodiscard]] std::array<bool, 2> equals(const array_ref& now, const array_ref& before,
                                           const array_ref& earlier) const;

  /// The nearest neighbours that the footprint holds, if it holds them and its centre.
  [[nodiscard]] std::optional<connectivity> neighbors() const { return neighbors_; }

  /// Spreads the sought value through each part of `mask` that has it. `labels` numbers the
  /// `parts`.
  void flood(const array_ref& words, const array_ref& mask, const array_ref& labels,
             std::size_t parts) const;

 private:
  const operation* op_;
  int4 size_;
  bit_rule rule_;
  std::optional<connectivity> neighbors_;
  array_ref table_;
  compiled_program* program_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/bit_runs.ipp>
#endif
