#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <clespan/engines/runs.hpp>

namespace clespan::detail {

/// Launches kernels/filter/rank_planes.cl. Each footprint is a program of its own.
class rank_planes {
 public:
  /// Each of `runs` counts once. They must outlive this.
  rank_planes(const operation& op, const array_ref& src, const run_list& runs);

  /// Whether the image is large enough, and the footprint small enough.
  [[nodiscard]] bool pays() const { return layout_.words > 0; }

  /// Fills a plain buffer of the source's type. Rank 0 is the least.
  void run(const array_ref& dst, std::uint64_t rank, const filter_options& options) const;

 private:
  static constexpr std::size_t most_segments = 4000;  // fit the least constant memory

  /// How the runs are cut into segments, and those packed into words.
  struct layout {
    std::size_t length = 0;  // of the longest segment
    std::size_t across = 1;  // pixels for an item
    std::size_t segments = 0;
    std::size_t words = 0;

    [[nodiscard]] std::size_t field() const { return length + across - 1; }
    [[nodiscard]] std::size_t slots() const { return 32 / field(); }
    /// For each bit of a pixel; a population count takes several steps.
    [[nodiscard]] std::size_t steps() const { return (7 * segments / across) + (6 * words); }
  };

  [[nodiscard]] bool fits_registers(const layout& plan, std::size_t planes_at_once) const;

  [[nodiscard]] std::string segment_list() const;

  const operation* op_;
  const array_ref* src_;
  const run_list* runs_;
  int4 radius_{};
  triple padded_{};  // words, rows and slices
  layout layout_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/rank_planes.ipp>
#endif
