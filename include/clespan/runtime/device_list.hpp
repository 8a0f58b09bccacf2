#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/runtime/device_state.hpp>

namespace clespan::detail {

struct device_list {
  std::mutex mutex;
  bool listed = false;
  std::vector<device_state*> found;
  std::vector<device_state*> borrowed;
  device_state* selected = nullptr;
};

CLESPAN_SHARED inline device_list& known_devices() {
  static auto* const list = new device_list();
  return *list;
}

/// One broken driver or device does not hide the others.
std::vector<device_state*> discover_devices();

const std::vector<device_state*>& listed_devices();

std::string lower_case(std::string_view words);

/// A number of one or two digits is an index; a longer one, such as 4090, is part of a name.
bool matches(const device_state& candidate, const std::string& wanted);

/// The best device that `accepts` takes. Throws device_error, listing the devices that there are.
device_state& best_device(function_ref<bool(const device_state&)> accepts, std::string_view wanted);

/// As best_device(), by a name that find_device() takes. `origin` says where that came from.
device_state& device_named(std::string_view name, std::string_view origin);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/device_list.ipp>
#endif
