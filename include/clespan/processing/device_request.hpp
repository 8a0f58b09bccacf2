#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <clespan/runtime/device.hpp>

namespace clespan {

/// Which devices a pipeline may use. What is left unset allows any.
struct device_request {
  // The initialisers let callers name one member without a warning about the others.
  std::optional<device_type> type{};
  std::string platform{};              ///< Part of the platform's name, in any case.
  std::optional<std::size_t> index{};  ///< The position in devices().
  std::size_t spare_bytes = 0;         ///< Room beside the buffers, for operations' temporaries.
};

namespace detail {

bool allows(const device_request& request, const device_state& candidate);

std::string describe(const device_request& request);

/// The default device if it is allowed and `require_fit` does not throw, else the best such one.
device_state& choose_device(const device_request& request,
                            function_ref<void(const device_state&)> require_fit);

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/processing/impl/device_request.ipp>
#endif
