#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <clespan/base/table.hpp>
#include <clespan/ops/measure/impl/object_source.hpp>
#include <clespan/ops/measure/measure_options.hpp>
#include <clespan/ops/measure/property.hpp>

namespace clespan::detail {

/// Throws argument_error for a bad option, or a property that needs other axes or more channels.
void require_measurable(std::string_view name, const dims& extents, std::size_t channels,
                        std::span<const property> properties, const measure_options& options);

/// The table of measure_objects(), given the name of each channel.
table table_of(const object_source& objects, std::span<const std::string> channels,
               std::span<const property> properties, const measure_options& options);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/object_table.ipp>
#endif
