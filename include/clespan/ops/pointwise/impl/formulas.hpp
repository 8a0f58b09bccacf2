#pragma once

#include <initializer_list>
#include <string_view>

#include <clespan/frame/call.hpp>

// What the named pointwise operations share: each composes a term, and stores it.

namespace clespan::detail {

/// Computes `value` into the output, in one kernel and in place if need be.
void write_pointwise(call& user, const term& value);

/// Throws shape_error unless `other` has the shape of the first input.
const term& second_input(const call& user, const term& other);

/// The real type to compute in, from the first input and `other`.
pixel_type working_real(const call& user, const term& other);

/// Arithmetic on the first input, which the codes call a, and `others`, which are b, c and d.
/// `exact_code`, if given, does for integers by exact.cl what `real_code` does for reals.
void calculate(call& user, std::initializer_list<term> others, std::string_view real_code,
               std::string_view exact_code = {});

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/formulas.ipp>
#endif
