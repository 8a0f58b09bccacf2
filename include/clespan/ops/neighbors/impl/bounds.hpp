#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <clespan/base/config.hpp>
#include <clespan/base/error.hpp>

namespace clespan::detail {

/// The least and the greatest distance, with infinity for no limit. Throws argument_error for NaN
/// or a reversed range.
std::pair<double, double> checked_bounds(std::string_view name, double least, double most);

std::size_t checked_neighbor_count(std::string_view name, std::int64_t n);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/bounds.ipp>
#endif
