#pragma once

#include <clespan/tiles/whole/steps.hpp>
#include <clespan/tiles/whole/stored.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_state store_volume(const volume_state& volume) {
  return stored_volume("keep_in_scratch", volume);
}

}  // namespace clespan::detail
