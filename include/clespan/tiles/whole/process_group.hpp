#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/runtime/device.hpp>
#include <clespan/tiles/whole/team.hpp>

namespace clespan {

/// The processes that share the work on a tiled_volume. `<clespan/mpi.hpp>` makes groups of
/// several.
class process_group {
 public:
  /// This process alone.
  process_group() : state_(new detail::team) {}
  // Copying only, so that no group is ever left without its members.
  process_group(const process_group&) = default;
  process_group& operator=(const process_group&) = default;
  ~process_group() = default;

  /// This process's place in the group, from 0.
  [[nodiscard]] std::size_t rank() const noexcept { return state_->rank; }
  [[nodiscard]] std::size_t size() const noexcept { return state_->size; }

  /// This process's share of its machine's devices: at least one. The processes of a machine take
  /// turns at the devices of the default device's platform and type that `CLESPAN_DEVICE` allows.
  /// A `name`, as for find_device(), stands in for both. Throws device_error if none matches.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::vector<device> own_devices(
      std::string_view name = {}) const {
    const device best = name.empty() ? default_device() : find_device(name);
    const std::string wanted =
        detail::lower_case(name.empty() ? detail::environment("CLESPAN_DEVICE") : name);
    std::vector<device> alike;
    for (const device& each : devices()) {
      if (each.info().platform == best.info().platform && each.info().type == best.info().type &&
          detail::matches(*detail::access::state(each), wanted)) {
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

 private:
  friend struct detail::access;

  template <class Team>  // shared<> destroys it as this type
  explicit process_group(Team* members) : state_(members) {}

  detail::shared<detail::team> state_;
};

}  // namespace clespan
