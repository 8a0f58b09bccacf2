#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <exception>
#include <mutex>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/access.hpp>
#include <clespan/base/light_vector.hpp>
#include <clespan/runtime/device_state.hpp>

namespace clespan {

class stream;

/// A GPU or CPU. A cheap handle that stays valid for the life of the process.
class device {
 public:
  [[nodiscard]] const std::string& name() const noexcept { return state_->info.name; }
  [[nodiscard]] const device_info& info() const noexcept { return state_->info; }
  /// The position in devices(), which tells two cards of one name apart.
  [[nodiscard]] std::size_t index() const noexcept { return state_->index; }

  /// Where arrays made with this device queue their work.
  [[nodiscard]] stream default_stream() const;

  [[nodiscard]] memory_report memory() const { return state_->pool.report(); }
  /// Limits the memory that arrays and the pool may hold; more is out_of_memory.
  void set_memory_budget(std::size_t bytes) const { state_->pool.set_budget(bytes); }
  /// Starts the report's peak again from what is in use now.
  void reset_peak_memory() const { state_->pool.reset_peak(); }
  /// Returns to the driver all that no array, stream or event uses any more.
  void trim() const {
    detail::release_retired();
    state_->pool.trim();
    detail::release_retired();
  }

  [[nodiscard]] program_report programs() const { return state_->programs.report(); }

  [[nodiscard]] cl_device_id native_handle() const noexcept { return state_->id; }
  [[nodiscard]] cl::Device native() const { return cl::Device(state_->id, true); }
  [[nodiscard]] const cl::Context& context() const { return state_->context(); }

  friend bool operator==(const device&, const device&) = default;

  friend std::ostream& operator<<(std::ostream& out, const device& self) {
    return out << detail::text({self.name(), " (", self.info().platform, ")"});
  }

 private:
  friend struct detail::access;

  explicit device(detail::device_state* state) noexcept : state_(state) {}

  detail::device_state* state_;
};

namespace detail {

struct device_list {
  std::mutex mutex;
  bool listed = false;
  light_vector<device_state*> found;
  light_vector<device_state*> borrowed;
  device_state* selected = nullptr;
};

CLESPAN_SHARED inline device_list& known_devices() {
  static auto* const list = new device_list();
  return *list;
}

/// The devices of a platform, or without one the platforms.
CLESPAN_HOST_CONTROL inline light_vector<void*> list_ids(cl_platform_id platform) {
  constexpr cl_int no_platform = -1001;  // CL_PLATFORM_NOT_FOUND_KHR
  const auto list = [platform](cl_uint size, void* ids, cl_uint* count) {
    return platform == nullptr ? clGetPlatformIDs(size, static_cast<cl_platform_id*>(ids), count)
                               : clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, size,
                                                static_cast<cl_device_id*>(ids), count);
  };
  cl_uint count = 0;
  const cl_int status = list(0, nullptr, &count);
  if (status == (platform == nullptr ? no_platform : CL_DEVICE_NOT_FOUND)) return {};
  check(status, "listing devices");
  light_vector<void*> ids(count);
  if (count > 0) check(list(count, static_cast<void*>(ids.data()), nullptr), "listing devices");
  return ids;
}

/// One broken driver or device does not hide the others.
CLESPAN_HOST_CONTROL inline light_vector<device_state*> discover_devices() {
  light_vector<device_state*> found;
  std::exception_ptr failure;
  for (void* platform : list_ids(nullptr)) {
    try {
      for (void* id : list_ids(static_cast<cl_platform_id>(platform))) {
        try {
          found.push_back(new device_state(static_cast<cl_device_id>(id), found.size()));
        } catch (const error&) {
          failure = std::current_exception();
        }
      }
    } catch (const error&) {
      failure = std::current_exception();
    }
  }
  if (found.empty() && failure) std::rethrow_exception(failure);
  return found;
}

CLESPAN_HOST_CONTROL inline const light_vector<device_state*>& listed_devices() {
  device_list& list = known_devices();
  const std::lock_guard lock(list.mutex);
  if (!list.listed) list.found = discover_devices();
  list.listed = true;
  return list.found;
}

CLESPAN_HOST_CONTROL inline std::string lower_case(std::string_view words) {
  std::string lower = text({words});
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

/// A number of one or two digits is an index; a longer one, such as 4090, is part of a name.
CLESPAN_HOST_CONTROL inline bool matches(const device_state& candidate, const std::string& wanted) {
  const std::string_view name = wanted;
  if (name == "gpu") return candidate.info.type == device_type::gpu;
  if (name == "cpu") return candidate.info.type == device_type::cpu;
  if (!wanted.empty() && wanted.size() <= 2 &&
      std::strspn(wanted.c_str(), "0123456789") == wanted.size()) {
    return name == text({candidate.index});
  }
  return contains_text({lower_case(candidate.info.name), "\n", lower_case(candidate.info.platform)},
                       {wanted});
}

/// The best device that `accepts` takes. Throws device_error, listing the devices that there are.
CLESPAN_HOST_CONTROL inline device_state& best_device(
    function_ref<bool(const device_state&)> accepts, std::string_view wanted) {
  const light_vector<device_state*>& all = listed_devices();
  if (all.empty()) {
    fail<device_error>(
        {"no OpenCL device was found. Install the OpenCL driver for your GPU (NVIDIA's driver, "
         "AMD's ROCm or Intel's intel-opencl-icd), or PoCL to run on the CPU (on Debian and "
         "Ubuntu: apt install pocl-opencl-icd)"});
  }
  device_state* best = nullptr;
  std::string listing;
  for (device_state* candidate : all) {
    if (accepts(*candidate) && (best == nullptr || is_better_device(candidate->info, best->info))) {
      best = candidate;
    }
    append_text(listing, {"\n  ", candidate->index, ": ", candidate->info.name, " (",
                          candidate->info.platform, ")"});
  }
  if (best == nullptr) fail<device_error>({"no device matches ", wanted, "; there are:", listing});
  return *best;
}

CLESPAN_HOST_CONTROL inline device_state& device_named(std::string_view name,
                                                       std::string_view origin) {
  const std::string wanted = lower_case(name);
  return best_device([&](const device_state& candidate) { return matches(candidate, wanted); },
                     text({origin, "'", name, "'"}));
}

}  // namespace detail

/// Every device of every OpenCL platform; none if no driver is installed.
[[nodiscard]] inline std::vector<device> devices() {
  std::vector<device> all;
  for (detail::device_state* state : detail::listed_devices()) {
    all.push_back(detail::access::make<device>(state));
  }
  return all;
}

/// The best device that matches: "gpu", "cpu", an index such as "1", or part of the device's or its
/// platform's name in any case. Throws device_error if there is none.
[[nodiscard]] inline device find_device(std::string_view name) {
  return detail::access::make<device>(&detail::device_named(name, ""));
}

/// The device at a position in devices(). Throws device_error if there is none.
template <std::integral Index>
[[nodiscard]] device find_device(Index index) {
  const auto is_there = [index](const detail::device_state& candidate) {
    return candidate.index == static_cast<std::size_t>(index);
  };
  return detail::access::make<device>(
      &detail::best_device(is_there, detail::text({"index ", index})));
}

/// Makes `chosen` the default for all threads. Existing arrays stay where they are.
inline device select_device(const device& chosen) {
  detail::device_list& list = detail::known_devices();
  const std::lock_guard lock(list.mutex);
  list.selected = detail::access::state(chosen);
  return chosen;
}

/// Finds a device as find_device() does, and makes it the default.
inline device select_device(std::string_view name) { return select_device(find_device(name)); }
template <std::integral Index>
device select_device(Index index) {
  return select_device(find_device(index));
}

/// The device for new arrays: the selected one, else the one that `CLESPAN_DEVICE` names, else the
/// best GPU, else a CPU. Throws device_error, saying what to install, if there is none.
[[nodiscard]] CLESPAN_HOST_CONTROL inline device default_device() {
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

}  // namespace clespan
