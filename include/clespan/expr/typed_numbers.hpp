#pragma once

#include <vector>

#include <clespan/expr/scalar.hpp>
#include <clespan/launch/operation.hpp>

// The host's numbers, for kernels whose types are chosen at run time.

namespace clespan::detail {

/// A number as a kernel argument of a pixel type, converted as copy() does.
argument pixel_argument(pixel_type type, double value);

/// As above, of a value that the type has, even if a double does not.
argument exact_argument(pixel_type type, const scalar& value);

/// A new buffer of `real`, which is float or double.
array_ref upload_reals(const operation& op, pixel_type real, const std::vector<double>& values);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/expr/impl/typed_numbers.ipp>
#endif
