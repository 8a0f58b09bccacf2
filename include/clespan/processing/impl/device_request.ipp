#pragma once

#include <string>

#include <clespan/processing/device_request.hpp>
#include <clespan/runtime/device_list.hpp>

namespace clespan::detail {

CLESPAN_DECL bool allows(const device_request& request, const device_state& candidate) {
  return request.type.value_or(candidate.info.type) == candidate.info.type &&
         request.index.value_or(candidate.index) == candidate.index &&
         lower_case(candidate.info.platform).find(lower_case(request.platform)) !=
             std::string::npos;
}

CLESPAN_DECL std::string describe(const device_request& request) {
  std::string words = "the pipeline's request for a ";
  if (request.type == device_type::gpu) words += "GPU ";
  if (request.type == device_type::cpu) words += "CPU ";
  words += "device";
  if (request.type == device_type::other) words += " that is no GPU or CPU";
  if (!request.platform.empty()) append_text(words, {" on platform '", request.platform, "'"});
  if (request.index) append_text(words, {" at index ", *request.index});
  return words;
}

CLESPAN_DECL device_state& choose_device(const device_request& request,
                                         function_ref<void(const device_state&)> require_fit) {
  const auto allowed = [&](const device_state& candidate) { return allows(request, candidate); };
  std::string reasons;
  bool lacks_room = false;
  const auto suits = [&](const device_state& candidate) {
    if (!allowed(candidate)) return false;
    try {
      require_fit(candidate);
      return true;
    } catch (const out_of_memory& failure) {
      lacks_room = true;
      append_text(reasons, {"\n  ", failure.what()});
    } catch (const unsupported_error& failure) {
      append_text(reasons, {"\n  ", failure.what()});
    }
    return false;
  };
  const device usual = default_device();
  device_state* best = access::state(usual);
  if (suits(*best)) return *best;
  best = nullptr;
  for (device_state* candidate : listed_devices()) {
    if (candidate == access::state(usual) || !candidate->info.obstacle.empty() ||
        !suits(*candidate))
      continue;
    if (best == nullptr || is_better_device(candidate->info, best->info)) best = candidate;
  }
  if (best != nullptr) return *best;
  if (reasons.empty()) return best_device(allowed, describe(request));  // throws, with a listing
  if (lacks_room) fail<out_of_memory>({"no device has room for the pipeline:", reasons});
  fail<unsupported_error>({"no device can hold the pipeline's buffers:", reasons});
}

}  // namespace clespan::detail
