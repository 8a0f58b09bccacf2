#pragma once

#include <cstdint>

namespace clespan {

/// How much two objects touch. Both are 0 in a graph that was made from distances.
struct contact_size {
  std::uint64_t faces = 0;  ///< The pairs of pixels that share a face.
  double area = 0;          ///< Their area in the units of the spacing; in a plane, their length.

  /// Whether all members are equal.
  friend bool operator==(const contact_size&, const contact_size&) = default;
};

}  // namespace clespan
