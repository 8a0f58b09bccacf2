#pragma once

#include <concepts>
#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/access.hpp>
#include <clespan/runtime/device_info.hpp>

namespace clespan {

class stream;

namespace detail {
struct device_state;

/// `shown` is the index as the caller gave it.
device_state& device_at(std::size_t index, const text_piece& shown);
}  // namespace detail

/// A GPU or CPU. A cheap handle that stays valid for the life of the process.
class device {
 public:
  [[nodiscard]] const std::string& name() const noexcept;
  [[nodiscard]] const device_info& info() const noexcept;
  /// The position in devices(), which tells two cards of one name apart.
  [[nodiscard]] std::size_t index() const noexcept;

  /// Where arrays made with this device queue their work.
  [[nodiscard]] stream default_stream() const;

  [[nodiscard]] memory_report memory() const;
  /// Limits the memory that arrays and the pool may hold; more is out_of_memory.
  void set_memory_budget(std::size_t bytes) const;
  /// Starts the report's peak again from what is in use now.
  void reset_peak_memory() const;
  /// Returns to the driver all that no array, stream or event uses any more.
  void trim() const;

  [[nodiscard]] program_report programs() const;

  [[nodiscard]] cl_device_id native_handle() const noexcept;
  [[nodiscard]] cl::Device native() const;
  [[nodiscard]] const cl::Context& context() const;

  friend bool operator==(const device&, const device&) = default;

  friend std::ostream& operator<<(std::ostream& out, const device& self) {
    return out << detail::text({self.name(), " (", self.info().platform, ")"});
  }

 private:
  friend struct detail::access;

  explicit device(detail::device_state* state) noexcept;

  detail::device_state* state_;
};

/// Every device of every OpenCL platform; none if no driver is installed.
[[nodiscard]] std::vector<device> devices();

/// The best device that matches: "gpu", "cpu", an index such as "1", or part of the device's or its
/// platform's name in any case. Throws device_error if there is none.
[[nodiscard]] device find_device(std::string_view name);

/// The device at a position in devices(). Throws device_error if there is none.
template <std::integral Index>
[[nodiscard]] device find_device(Index index) {
  return detail::access::make<device>(&detail::device_at(static_cast<std::size_t>(index), index));
}

/// Makes `chosen` the default for all threads. Existing arrays stay where they are.
device select_device(const device& chosen);

/// Finds a device as find_device() does, and makes it the default.
device select_device(std::string_view name);
template <std::integral Index>
device select_device(Index index) {
  return select_device(find_device(index));
}

/// The device for new arrays: the selected one, else the one that `CLESPAN_DEVICE` names, else the
/// best GPU, else a CPU. Throws device_error, saying what to install, if there is none.
[[nodiscard]] device default_device();

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/device.ipp>
#endif
