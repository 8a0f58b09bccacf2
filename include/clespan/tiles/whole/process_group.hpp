#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/runtime/device.hpp>
#include <clespan/tiles/team.hpp>

namespace clespan {

/// The processes that share the work on a tiled_volume. `<clespan/mpi.hpp>` makes groups of
/// several.
class process_group {
 public:
  /// This process alone.
  process_group() : state_(std::make_shared<detail::team>()) {}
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
  [[nodiscard]] std::vector<device> own_devices(std::string_view name = {}) const;

 private:
  friend struct detail::access;

  explicit process_group(std::shared_ptr<detail::team> members) : state_(std::move(members)) {}

  std::shared_ptr<detail::team> state_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/process_group.ipp>
#endif
