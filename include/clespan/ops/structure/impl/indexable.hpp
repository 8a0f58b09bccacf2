#pragma once

#include <cstddef>

#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// For kernels that count the words or cells of `src` in 32 bits.
inline void require_indexable(const operation& op, const array_ref& src, std::size_t entries) {
  if (entries >= 4'000'000'000) {
    fail<shape_error>({op.name(), ": shape ", src.extents, " is too large"});
  }
}

inline void require_indexable_words(const operation& op, const array_ref& src) {
  const triple xyz = xyz_of(src.extents);
  require_indexable(op, src, divide_up(xyz[0], 32) * xyz[1] * xyz[2]);
}

}  // namespace clespan::detail
