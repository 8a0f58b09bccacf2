#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <clespan/runtime/cl_api.hpp>

namespace clespan::detail {

CLESPAN_DECL void fail_driver(cl_int status, const text_piece& doing) {
  const std::string message =
      text({doing, ": ", meaning_of(status), " (OpenCL status ", status, ")"});
  if (means_out_of_memory(status)) throw out_of_memory(message);
  throw device_error(message, status);
}

CLESPAN_DECL void check(cl_int status, const text_piece& doing) {
  if (status != CL_SUCCESS) fail_driver(status, doing);
}

CLESPAN_DECL std::string read_driver_text(
    function_ref<cl_int(std::size_t, void*, std::size_t*)> get_info) {
  std::size_t size = 0;
  check(get_info(0, nullptr, &size), "querying the driver");
  std::string value(size, '\0');
  if (size > 0) check(get_info(size, value.data(), nullptr), "querying the driver");
  while (size > 0 && (value[size - 1] == '\0' || value[size - 1] == ' ' || value[size - 1] == '\n'))
    --size;
  return text({std::string_view(value.data(), size)});
}

CLESPAN_DECL void wait_for(const cl::Event& event, std::string_view doing) {
  if (event() == nullptr) return;
  cl_int status = clWaitForEvents(1, &event());
  if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
    // The event knows the cause, such as an allocation that the driver had put off.
    const auto cause =
        query<cl_int>(clGetEventInfo, event(), cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
    if (means_out_of_memory(cause) || cause == CL_OUT_OF_RESOURCES) status = cause;
  }
  check(status, doing);
}

CLESPAN_DECL bool has_ended(const cl::Event& event) {
  return event() == nullptr ||
         query<cl_int>(clGetEventInfo, event(), cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS}) <=
             CL_COMPLETE;
}

}  // namespace clespan::detail
