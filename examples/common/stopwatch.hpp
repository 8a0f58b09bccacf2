#pragma once

#include <chrono>
#include <iomanip>
#include <iostream>
#include <string_view>

#include <clespan/runtime/stream.hpp>

/// Prints the time of each stage. Operations only queue their work, so it waits for the device.
class stopwatch {
 public:
  explicit stopwatch(const clespan::device& device) : stream_(device.default_stream()) {}

  /// Ends `stage`, and starts the next.
  void lap(std::string_view stage) {
    stream_.finish();
    const std::chrono::duration<double, std::milli> time = clock::now() - start_;
    std::cout << "  " << std::left << std::setw(10) << stage << std::right << std::setw(10)
              << std::fixed << std::setprecision(2) << time.count() << " ms\n"
              << std::flush;
    start_ = clock::now();
  }

 private:
  using clock = std::chrono::steady_clock;

  clespan::stream stream_;
  clock::time_point start_ = clock::now();
};
