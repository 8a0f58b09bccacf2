#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include <clespan/tiles/host_boxes.hpp>

namespace clespan::detail {

/// Bounded host memory for the passes through one source. The source's own pixels have the first
/// claim on it, and what steps compute gets the rest. Several threads may use it at once.
class host_cache {
 public:
  /// `source_bytes` is what the passes will read of the source; 0 if that is in memory anyway.
  host_cache(std::size_t budget, std::size_t source_bytes)
      : keeps_source_(source_bytes > 0), free_(budget), claimed_(source_bytes) {}

  /// Boxes that cover `part`, of which it reads those that it lacks, and keeps whole blocks while
  /// there is room. None if it has nothing of `part`, which the caller then reads as usual. `turn`
  /// is held during each call of a source that is not concurrent.
  [[nodiscard]] std::vector<host_box> fetch(const volume_ref& source, const box& part,
                                            std::mutex& turn);

  /// Memory that the source has no claim on, or null. It counts until give_back().
  [[nodiscard]] std::shared_ptr<void> take_spare(std::size_t bytes) { return take(bytes, false); }

  void give_back(std::size_t bytes);

 private:
  std::shared_ptr<void> take(std::size_t bytes, bool for_source);

  [[nodiscard]] std::size_t free_bytes();

  /// Reads and keeps as much as fits of the blocks that `part` touches.
  void fill(const volume_ref& source, const box& part, std::mutex& turn);

  bool keeps_source_;
  box_store source_;
  std::mutex filling_;  // taken before a source's turn
  std::mutex counting_;
  std::size_t free_;
  std::size_t claimed_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/host_cache.ipp>
#endif
