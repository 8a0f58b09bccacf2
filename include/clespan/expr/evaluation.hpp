#pragma once

#include <string_view>
#include <vector>

#include <clespan/expr/term.hpp>

namespace clespan::detail {

/// Adds the arrays that `value` reads to `arrays`.
void list_arrays(const term& value, std::vector<array_ref>& arrays);

/// What ref_of() makes of an expression.
array_ref materialize(const term& value);

/// Computes `value` into a user's `dst`, which must have its very shape.
void assign(std::string_view name, const term& value, const array_ref& dst);

/// As assign(), into new memory of the given kind if `array` has another shape.
void assign_to_array(const term& value, array_ref& array, memory_type kind);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/expr/impl/evaluation.ipp>
#endif
