// Names the device that the tests run on, since CTest shows no output of a test that passes.
#include <iostream>

#include <clespan/runtime/device.hpp>

int main() {
  try {
    std::cout << "device: " << clespan::default_device() << '\n';
  } catch (const clespan::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
