// A reusable object that corrects camera frames, and a clone of it on a second thread.
#include <cstdint>
#include <future>
#include <iostream>
#include <vector>

#include <clespan/core.hpp>

namespace cle = clespan;

namespace {

constexpr const char* source = R"(
kernel void correct(global const ushort* raw, global const float* dark, global float* result) {
  const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  result[at] = (raw[at] - dark[at]) * GAIN;
}
)";

class flat_field {
 public:
  explicit flat_field(const cle::device_array<float, 2>& dark) : pipeline_(plan(dark)) {}

  cle::host_array<float, 2> operator()(const std::vector<std::uint16_t>& frame) {
    pipeline_.push(frame, raw_);
    pipeline_.run("correct", raw_, dark_, result_);
    return pipeline_.pull(result_);
  }

 private:
  [[nodiscard]] cle::pipeline_plan plan(const cle::device_array<float, 2>& dark) const {
    cle::pipeline_plan plan;
    plan.add_input<std::uint16_t>(raw_.name(), dark.shape());
    plan.add_input(dark_.name(), dark);
    plan.add_output<float>(result_.name(), dark.shape());
    plan.add_program(cle::program::from_string(source, {.defines = {{"GAIN", 2.0f}}}));
    return plan;
  }

  cle::input_key<std::uint16_t, 2> raw_{"raw"};
  cle::input_key<float, 2> dark_{"dark"};
  cle::output_key<float, 2> result_{"result"};
  cle::pipeline pipeline_;
};

}  // namespace

int main() try {
  const cle::shape frame{48, 64};
  const std::vector<std::uint16_t> pixels(frame.size(), 110);
  auto dark_frame = cle::create(frame);
  cle::push(std::vector<float>(frame.size(), 10), dark_frame);

  cle::pipeline_plan plan({.spare_bytes = 1 << 20});
  const auto raw = plan.add_input<std::uint16_t>("raw", frame);
  const auto dark = plan.add_input("dark", dark_frame);  // adopted, not allocated
  const auto result = plan.add_output<float>("result", frame);
  const auto program = cle::program::from_string(source, {.defines = {{"GAIN", 2.0f}}});
  plan.add_kernel("correct", program["correct"], cle::shape{4, 8});

  cle::pipeline first(plan);  // picks the device, compiles, allocates
  first.profiler().start();
  first.push(pixels, raw);
  first.run("correct", raw, dark, result);
  const auto corrected = first.pull(result);
  std::cout << first << first.profiler();

  auto worker = std::async(std::launch::async, [&, second = first.clone()]() mutable {
    second.push(std::vector<std::uint16_t>(frame.size(), 15), raw);
    second.run("correct", raw, dark, result);
    return second.pull(result);
  });

  flat_field correct(dark_frame);
  const bool right =
      corrected(47, 63) == 200 && worker.get()(47, 63) == 10 && correct(pixels)(1, 2) == 200;
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
