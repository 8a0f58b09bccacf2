#pragma once

#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// As write_result(), where `fill` writes weighted means of `src` as `real`. If that cannot hold
/// the pixels, a mean within its rounding error of the pixel is that pixel, so flat stays flat.
void write_averages(const operation& op, const array_ref& src, const array_ref& dst,
                    pixel_type real, function_ref<void(const array_ref&)> fill);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/average.ipp>
#endif
