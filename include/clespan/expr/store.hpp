#pragma once

#include <clespan/expr/combine.hpp>
#include <clespan/expr/fused_input.hpp>

namespace clespan::detail {

/// Computes `value` in one kernel into `dst`, which may be any array that it broadcasts to, one of
/// its operands included: `store(op, choose(term(src) > 3, src, 0), dst)`.
void store(const operation& op, const term& value, const array_ref& dst,
           rounding mode = rounding::to_nearest);

/// `value` in a new buffer of its own type and shape.
array_ref stored(const operation& op, const term& value);

/// Copies the plain buffer `src` into an array of its size and any pixel type, saturating.
void convert_pixels(const operation& op, const array_ref& src, const array_ref& dst, rounding mode);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/expr/impl/store.ipp>
#endif
