#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/runtime/device.hpp>
#include <clespan/runtime/device_list.hpp>

namespace clespan {

CLESPAN_DECL const std::string& device::name() const noexcept { return state_->info.name; }

CLESPAN_DECL const device_info& device::info() const noexcept { return state_->info; }

CLESPAN_DECL std::size_t device::index() const noexcept { return state_->index; }

CLESPAN_DECL memory_report device::memory() const { return state_->pool.report(); }

CLESPAN_DECL void device::set_memory_budget(std::size_t bytes) const {
  state_->pool.set_budget(bytes);
}

CLESPAN_DECL void device::reset_peak_memory() const { state_->pool.reset_peak(); }

CLESPAN_DECL void device::trim() const {
  detail::release_retired();
  state_->pool.trim();
  detail::release_retired();
}

CLESPAN_DECL program_report device::programs() const { return state_->programs.report(); }

CLESPAN_DECL cl_device_id device::native_handle() const noexcept { return state_->id; }

CLESPAN_DECL cl::Device device::native() const { return cl::Device(state_->id, true); }

CLESPAN_DECL const cl::Context& device::context() const { return state_->context(); }

CLESPAN_DECL device::device(detail::device_state* state) noexcept : state_(state) {}

CLESPAN_DECL std::vector<device> devices() {
  std::vector<device> all;
  for (detail::device_state* state : detail::listed_devices()) {
    all.push_back(detail::access::make<device>(state));
  }
  return all;
}

CLESPAN_DECL device find_device(std::string_view name) {
  return detail::access::make<device>(&detail::device_named(name, ""));
}

CLESPAN_DECL device select_device(const device& chosen) {
  detail::device_list& list = detail::known_devices();
  const std::lock_guard lock(list.mutex);
  list.selected = detail::access::state(chosen);
  return chosen;
}

CLESPAN_DECL device select_device(std::string_view name) {
  return select_device(find_device(name));
}

CLESPAN_DECL device default_device() {
  detail::device_list& list = detail::known_devices();
  {
    const std::lock_guard lock(list.mutex);
    if (list.selected != nullptr) return detail::access::make<device>(list.selected);
  }
  detail::device_state& best =
      detail::device_named(detail::environment("CLESPAN_DEVICE"), "CLESPAN_DEVICE=");
  const std::lock_guard lock(list.mutex);
  if (list.selected == nullptr) list.selected = &best;
  return detail::access::make<device>(list.selected);
}

CLESPAN_DECL detail::device_state& detail::device_at(std::size_t index, const text_piece& shown) {
  return best_device([index](const device_state& candidate) { return candidate.index == index; },
                     text({"index ", shown}));
}

}  // namespace clespan
