// Finds out where the time goes, and writes a trace for https://ui.perfetto.dev.
#include <filesystem>
#include <iostream>
#include <vector>

#include <clespan/core.hpp>

namespace cle = clespan;

int main() try {
  const std::vector<float> values(1 << 20, 1.0f);

  const cle::profiler profile;  // records the default device from here on
  for (int round = 0; round < 5; ++round) {
    const auto timing = profile.scope("round");  // times the host until the brace
    const auto image = cle::push(values);
    const auto result = cle::pull(image.clone());
  }
  profile.stop();
  std::cout << profile;
  profile.write_trace("profiling.json");

  const cle::stream line;
  const auto array = cle::push(values, line);
  const cle::profiler own(line);  // records this stream alone
  const float seven = 7;
  cl::Event filled;
  clEnqueueFillBuffer(line.native_handle(), array.native_handle(), &seven, sizeof(seven), 0, 4096,
                      0, nullptr, &filled());
  own.record("my fill", filled, 4096);
  for (const cle::profile_statistics& row : own.statistics()) {
    std::cout << row.name << ": " << row.median.count() << " ms\n";
  }

  std::size_t uploaded = 0;
  for (const cle::profile_record& call : profile.records()) {
    if (call.kind == cle::profile_kind::upload) uploaded += call.bytes;
  }
  const bool right = uploaded == 5 * values.size() * sizeof(float) && own.records().size() == 1 &&
                     std::filesystem::file_size("profiling.json") > 0;
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
