#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>

#include <clespan/base/environment.hpp>
#include <clespan/core.hpp>

namespace cle = clespan;

namespace bench {

inline std::string setting(const char* variable, const char* otherwise) {
  const auto value = cle::detail::environment(variable);
  return value.empty() ? otherwise : std::string(value);
}

/// Each repetition is one call, to completion, with its output allocated by the call.
template <class Work>
void row(const std::string& name, const Work& work, const benchmark::UserCounters& counters = {}) {
  const auto run = [work, line = cle::default_device().default_stream()] {
    static_cast<void>(work());
    line.finish();
  };
  auto* timed = benchmark::RegisterBenchmark(
      name.c_str(), [run, name, counters, warm = false](auto& state) mutable {
        for (int i = 0; i < 3 && !warm; ++i) run();
        if (!std::exchange(warm, true) && !setting("CLESPAN_BENCH_PROFILE", "").empty()) {
          const cle::profiler profile(cle::default_device());
          run();
          std::cerr << name << '\n' << profile << '\n';
        }
        while (state.KeepRunning()) run();
        state.counters = counters;
      });
  timed->Iterations(1)->Repetitions(21)->ReportAggregatesOnly();
  timed->UseRealTime()->Unit(benchmark::kMillisecond);
}

/// The most memory that the arrays of `work` hold at once.
template <class Work>
std::size_t peak_bytes(const Work& work) {
  const cle::device gpu = cle::default_device();
  gpu.default_stream().finish();
  const std::size_t before = gpu.memory().used_bytes;
  gpu.reset_peak_memory();
  static_cast<void>(work());
  return gpu.memory().peak_bytes - before;
}

/// Writes a row's output as raw pixels, for compare.py to check against the peers'.
class saver {
 public:
  explicit saver(std::filesystem::path folder) : folder_(std::move(folder)) {}

  template <class Values>
  void operator()(const char* name, const Values& values) const {
    std::ofstream file(folder_ / name, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size() * sizeof(values[0])));
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace bench
