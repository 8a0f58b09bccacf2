#pragma once

#include <cstdint>

namespace clespan {

/// What becomes of the ids of the objects that an operation leaves.
enum class label_ids : std::uint8_t {
  renumber,  ///< They become 1 to n, in their old order.
  keep       ///< They stay, so that earlier tables still apply.
};

/// The choices of the operations that remove objects.
struct removal_options {
  label_ids ids = label_ids::renumber;
};

}  // namespace clespan
