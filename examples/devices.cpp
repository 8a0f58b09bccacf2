// Lists the devices and their limits, selects one, and keeps it within a memory budget.
#include <iostream>

#include <clespan/core.hpp>

namespace cle = clespan;

int main(int argc, char** argv) try {
  for (const cle::device& device : cle::devices()) {
    const cle::device_info& info = device.info();
    std::cout << device.index() << ": " << device << '\n'
              << "  memory: " << (info.memory_bytes >> 20U) << " MiB\n"
              << "  largest array: " << (info.max_buffer_bytes >> 20U) << " MiB\n"
              << "  largest work-group: " << info.max_work_group_size << '\n'
              << "  double: " << (info.supports_double ? "yes" : "no") << '\n'
              << "  images: " << (info.supports_images ? "yes" : "no") << '\n';
  }
  if (argc > 1) cle::select_device(argv[1]);  // "gpu", "1", "H100", ...
  std::cout << "default: " << cle::default_device() << '\n';

  const cle::device device = cle::default_device();
  device.set_memory_budget(6 << 20);
  const auto image = cle::create<float>(cle::shape{1024, 1024});
  try {
    const auto second = image.clone();
    return 1;
  } catch (const cle::out_of_memory& refusal) {
    std::cout << refusal.what() << '\n';
  }

  return device.memory().peak_bytes == image.size_bytes() ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
