#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <clespan/runtime/cl_api.hpp>

namespace clespan {

/// The kind of hardware behind a device.
enum class device_type : std::uint8_t { gpu, cpu, other };

/// What a device is and what it can do.
struct device_info {
  std::string name;
  std::string vendor;
  std::string platform;
  std::string version;  ///< The OpenCL version, as the device words it.
  std::string driver_version;
  std::string extensions;  ///< Separated by spaces.
  device_type type = device_type::other;
  bool shares_host_memory = false;  ///< True of CPUs and integrated GPUs.
  bool supports_double = false;
  bool supports_images = false;
  std::size_t compute_units = 0;
  std::size_t max_work_group_size = 0;
  std::size_t memory_bytes = 0;
  std::size_t max_buffer_bytes = 0;  ///< The largest single array.
  std::size_t local_memory_bytes = 0;
  std::string obstacle{};  ///< Why clespan cannot run on it; empty if it can.

  [[nodiscard]] bool has_extension(std::string_view extension) const {
    return detail::contains_text({" ", extensions, " "}, {" ", extension, " "});
  }
};

/// The device memory that clespan holds, temporaries included. Borrowed memory does not count.
struct memory_report {
  std::size_t used_bytes = 0;    ///< Held by arrays.
  std::size_t peak_bytes = 0;    ///< The most that arrays have held at once.
  std::size_t cached_bytes = 0;  ///< Idle, and kept for the next array.
  std::size_t budget_bytes = 0;  ///< The limit on used plus cached.
  std::size_t allocations = 0;   ///< How often the driver was asked for memory.
};

/// How a device came by its programs.
struct program_report {
  std::size_t compiled = 0;  ///< Built from source.
  std::size_t loaded = 0;    ///< Found in the cache on disk.
};

namespace detail {

inline bool is_pocl(const device_info& info) {
  return info.platform == std::string_view("Portable Computing Language");
}

device_info describe_device(cl_device_id id);

/// Discrete GPUs come first, then integrated ones, accelerators, CPUs, emulators and what has an
/// obstacle; then the most memory.
bool is_better_device(const device_info& a, const device_info& b);

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/device_info.ipp>
#endif
