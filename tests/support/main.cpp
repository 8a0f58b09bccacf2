#include <catch2/catch_session.hpp>

#include <cstdlib>
#include <iostream>
#include <string>

#include <clespan/base/environment.hpp>
#include <clespan/runtime/stream.hpp>

int main(int argc, char** argv) {
  const std::string drivers(clespan::detail::environment("OCL_ICD_FILENAMES"));
  try {
    std::cout << "device: " << clespan::default_device() << '\n';
  } catch (const clespan::error& failure) {
    std::cout << failure.what() << '\n';
  }
#ifndef _WIN32
  // Khronos's loader cuts this list up in place, which would hide drivers from child processes.
  if (!drivers.empty()) setenv("OCL_ICD_FILENAMES", drivers.c_str(), 1);  // NOLINT(concurrency-*)
#endif
  return Catch::Session().run(argc, argv);
}
