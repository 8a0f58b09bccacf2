#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include <clespan/tiles/regions.hpp>

namespace clespan::detail {

/// The dense pixels of a box of some volume, in host memory.
struct host_box {
  box place;
  std::shared_ptr<void> pixels;
};

/// What of `part` lies in none of `boxes`, in row-major order of the origins.
std::vector<box> outside_of(const std::vector<host_box>& boxes, const box& part);

/// Boxes that do not overlap, as a concurrent source for the pixels that they cover. It refers to
/// them.
volume_ref source_over(const std::vector<host_box>& boxes, pixel_type type, const dims& extents);

/// Boxes of one volume that do not overlap. None is ever dropped, so a scan that is longer than the
/// store finds the same part each time. Several threads may use it at once.
class box_store {
 public:
  /// Those that have pixels of `part`.
  [[nodiscard]] std::vector<host_box> touching(const box& part) const;

  [[nodiscard]] bool covers(const box& part) const {
    return outside_of(touching(part), part).empty();
  }

  /// Whether more boxes would make searches slow.
  [[nodiscard]] bool is_full() const;

  void add(const host_box& filled);

 private:
  mutable std::mutex mutex_;
  std::vector<host_box> boxes_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/host_boxes.ipp>
#endif
