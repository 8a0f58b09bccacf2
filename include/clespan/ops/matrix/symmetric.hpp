#pragma once

#include <clespan/frame/declare.hpp>
#include <clespan/ops/matrix/multiply.hpp>

namespace clespan {

namespace detail {
void symmetric_extreme(call& user, binary which);
void symmetric_mean(call& user);
}  // namespace detail

/// The lesser of each entry and its mirror image, or the one that is not NaN. Throws shape_error
/// unless both matrices are square and of one shape.
CLESPAN_OPERATION(symmetric_minimum_matrix, (const Src& src), (), returns<pixel_of<Src>>,
                  symmetric_extreme, as_matrix(src), binary::minimum);

/// The greater of each entry and its mirror image, by the same rules as symmetric_minimum_matrix().
CLESPAN_OPERATION(symmetric_maximum_matrix, (const Src& src), (), returns<pixel_of<Src>>,
                  symmetric_extreme, as_matrix(src), binary::maximum);

/// The mean of each entry and its mirror image. Throws as symmetric_minimum_matrix() does.
CLESPAN_OPERATION(symmetric_mean_matrix, (const Src& src), (), returns<real_for<Src>>,
                  symmetric_mean, as_matrix(src));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/matrix/impl/symmetric.ipp>
#endif
