#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/runtime/device_list.hpp>
#include <clespan/tiles/whole/process_group.hpp>

namespace clespan {

CLESPAN_DECL std::vector<device> process_group::own_devices(std::string_view name) const {
  const device best = name.empty() ? default_device() : find_device(name);
  const std::string wanted =
      detail::lower_case(name.empty() ? detail::environment("CLESPAN_DEVICE") : std::string(name));
  std::vector<device> alike;
  for (const device& each : devices()) {
    if (each.info().platform == best.info().platform && each.info().type == best.info().type &&
        each.info().obstacle.empty() && detail::matches(*detail::access::state(each), wanted)) {
      alike.push_back(each);
    }
  }
  std::vector<device> own;
  for (std::size_t turn = state_->rank_on_machine; turn < alike.size();
       turn += state_->ranks_on_machine) {
    own.push_back(alike[turn]);
  }
  if (own.empty())
    own.push_back(alike.empty() ? best : alike[state_->rank_on_machine % alike.size()]);
  return own;
}

}  // namespace clespan
