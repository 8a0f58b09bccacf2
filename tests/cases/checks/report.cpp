// clespan_check [DEVICE]: runs every case row against its reference, and prints a report for a bug
// tracker. CLESPAN_ROWS, a regular expression for family/name, selects rows.

#include <cstddef>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <clespan/runtime/device.hpp>
#include <clespan/runtime/device_state.hpp>
#include <clespan/runtime/stream.hpp>

#include "against_reference.hpp"

namespace {

void print_device(const clespan::device& device) {
  const clespan::device_info& info = device.info();
  const clespan::detail::kernel_tuning& tuning =
      clespan::detail::access::state(device)->current_tuning();
  std::cout << "device: " << info.name << " (" << info.vendor << ")\n"
            << "platform: " << info.platform << ", " << info.version << '\n'
            << "driver: " << info.driver_version << '\n'
            << "kernels: " << (tuning.for_cpu ? "cpu" : "gpu") << ", groups of " << tuning.group
            << ", " << tuning.local_bytes << " bytes of local memory, "
            << (info.supports_double ? "with" : "no") << " double precision\n"
            << "extensions: " << info.extensions << "\n\n"
            << std::flush;
}

std::string fault_of(const cases::description& row) {
  std::vector<std::size_t> ranks{row.rank};
  if (row.on_plane != nullptr) ranks.push_back(2);
  for (const std::size_t rank : ranks) {
    const cases::trial attempt(row, cases::small_scene(rank), row.sampled);
    try {
      const std::string fault = cases::against_reference(attempt, attempt.run());
      if (!fault.empty()) return attempt.title() + ": " + fault;
    } catch (const std::exception& failure) {
      return attempt.title() + ": " + failure.what();
    }
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) try {
  const clespan::device device =
      argc > 1 ? clespan::select_device(argv[1]) : clespan::default_device();
  print_device(device);
  static_cast<void>(device.default_stream());  // a faulty driver is refused here

  std::size_t passed = 0;
  std::string failed;
  for (const cases::description* row : cases::selected_rows()) {
    // The name comes first, since a driver's compiler may end the process.
    std::cout << row->family << '/' << row->name << ": " << std::flush;
    const std::string fault = fault_of(*row);
    std::cout << (fault.empty() ? "ok" : "FAILED: " + fault) << '\n';
    if (fault.empty()) {
      ++passed;
    } else {
      failed.append(" ").append(row->name);
    }
  }
  std::cout << '\n' << passed << " passed; failed:" << (failed.empty() ? " none" : failed) << '\n';
  return failed.empty() && passed > 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << "clespan_check: " << failure.what() << '\n';
  return 2;
}
