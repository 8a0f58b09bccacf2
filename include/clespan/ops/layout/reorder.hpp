#pragma once

#include <cstdint>
#include <span>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void flip(call& user, std::span<const bool> axes);
void circular_shift(call& user, std::span<const std::int64_t> shift);
void transpose_xy(call& user);
void transpose_xz(call& user);
void transpose_yz(call& user);
}  // namespace detail

/// Reverses the axes for which `axes` is true: by default, all. Throws shape_error.
CLESPAN_OPERATION(flip, (const Src& src), (const per_axis<bool, Src::rank()>& axes = true),
                  returns<pixel_of<Src>>, detail::flip, spatial(src), axes);

/// Moves pixels by `shift` toward higher indices; what leaves at one end enters at the other.
/// Throws shape_error.
CLESPAN_OPERATION(circular_shift, (const Src& src),
                  (const per_axis<std::int64_t, Src::rank()>& shift), returns<pixel_of<Src>>,
                  detail::circular_shift, spatial(src), shift);

/// dst(z, x, y) = src(z, y, x). A row becomes a column of rank 2. Throws shape_error.
CLESPAN_OPERATION(transpose_xy, (const Src& src), (),
                  returns<pixel_of<Src>, (Src::rank() == 3 ? 3 : 2)>, detail::transpose_xy,
                  spatial(src));

/// dst(x, y, z) = src(z, y, x). The result has rank 3. Throws shape_error.
CLESPAN_OPERATION(transpose_xz, (const Src& src), (), returns<pixel_of<Src>, 3>,
                  detail::transpose_xz, spatial(src));

/// dst(y, z, x) = src(z, y, x). The result has rank 3. Throws shape_error.
CLESPAN_OPERATION(transpose_yz, (const Src& src), (), returns<pixel_of<Src>, 3>,
                  detail::transpose_yz, spatial(src));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/layout/impl/reorder.ipp>
#endif
