#pragma once

#include <limits>

#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// The least and greatest of some pixels, exactly. Both are NaN if there are none.
struct value_range {
  scalar least = std::numeric_limits<double>::quiet_NaN();
  scalar greatest = std::numeric_limits<double>::quiet_NaN();

  [[nodiscard]] bool empty() const { return least.is_nan(); }
};

/// The range without NaN. Throws shape_error if there are no pixels at all.
value_range range_of(const operation& op, const term& values);

/// The values, with NaN in place of infinities.
term finite_values(const term& values);

/// The range of the finite pixels; from 0 to 0 if there are none.
value_range finite_range_of(const operation& op, const term& values);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/range.ipp>
#endif
