#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void binary_fill_holes(call& call, connectivity neighbors);
}  // namespace detail

/// 1 on non-zero pixels, and on zeros that no path of zeros joins to the array's edge; else 0.
/// `neighbors` is the connectivity of those paths. An axis of extent 1 has no edges. Throws
/// shape_error if the shapes differ.
CLESPAN_OPERATION(binary_fill_holes, (const Src& src),
                  (connectivity neighbors = connectivity::sphere), returns<std::uint8_t>,
                  detail::binary_fill_holes, spatial(src), neighbors);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/holes.ipp>
#endif
