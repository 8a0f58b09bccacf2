#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <clespan/tiles/whole/volume_state.hpp>

namespace clespan::detail {

/// `labels` with each id that occurs, and 0, replaced by what `new_id` makes of it. Only the ids of
/// one tile are on the device at a time.
volume_state renamed(std::string_view name, const volume_state& labels, pixel_type type,
                     std::function<std::uint32_t(std::uint32_t)> new_id);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/renamed.ipp>
#endif
