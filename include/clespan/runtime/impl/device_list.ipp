#pragma once

#include <cstring>
#include <exception>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/runtime/device_list.hpp>

namespace clespan::detail {

/// The devices of a platform, or without one the platforms.
CLESPAN_DECL std::vector<void*> list_ids(cl_platform_id platform) {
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
  std::vector<void*> ids(count);
  if (count > 0) check(list(count, static_cast<void*>(ids.data()), nullptr), "listing devices");
  return ids;
}

CLESPAN_DECL std::vector<device_state*> discover_devices() {
  std::vector<device_state*> found;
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

CLESPAN_DECL const std::vector<device_state*>& listed_devices() {
  device_list& list = known_devices();
  const std::lock_guard lock(list.mutex);
  if (!list.listed) list.found = discover_devices();
  list.listed = true;
  return list.found;
}

CLESPAN_DECL std::string lower_case(std::string_view words) {
  std::string lower = text({words});
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

CLESPAN_DECL bool matches(const device_state& candidate, const std::string& wanted) {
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

CLESPAN_DECL device_state& best_device(function_ref<bool(const device_state&)> accepts,
                                       std::string_view wanted) {
  const std::vector<device_state*>& all = listed_devices();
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
                          candidate->info.platform, ")",
                          candidate->info.obstacle.empty() ? "" : ": ", candidate->info.obstacle});
  }
  if (best == nullptr) fail<device_error>({"no device matches ", wanted, "; there are:", listing});
  return *best;
}

CLESPAN_DECL device_state& device_named(std::string_view name, std::string_view origin) {
  const std::string wanted = lower_case(name);
  return best_device([&](const device_state& candidate) { return matches(candidate, wanted); },
                     text({origin, "'", name, "'"}));
}

}  // namespace clespan::detail
