// Launches kernels of your own: one in plain OpenCL C, one with work-groups and local memory, and
// one in the CLIJ dialect.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <numeric>
#include <vector>

#include <clespan/core.hpp>

namespace cle = clespan;

namespace {

bool plain_kernel() {
  const auto program = cle::program::from_string(R"(
    kernel void scale(global const float* src, global float* dst, float factor) {
      dst[get_global_id(0)] = src[get_global_id(0)] * factor;
    })");
  auto src = cle::push(std::vector<float>{1, 2, 3});
  auto dst = cle::create_like(src);
  program["scale"](src, dst, 2.5f);

  std::cout << dst << '\n';
  return cle::pull(dst)(2) == 7.5f;
}

bool work_groups() {
  const char* const source = R"(
    kernel void group_sums(global const T* src, global T* sums, local T* part) {
      const size_t item = get_local_id(0);
      part[item] = src[get_global_id(0)];
      for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < step) part[item] += part[item + step];
      }
      if (item == 0) sums[get_group_id(0)] = part[0] * WEIGHT;
    })";
  const cle::program_options options{.defines = {{"T", cle::pixel_type_of<int>}, {"WEIGHT", 3}},
                                     .flags = "-cl-mad-enable"};
  const cle::kernel group_sums = cle::program::from_string(source, options).kernel();

  const auto ones = cle::push(std::vector<int>(1024, 1));
  const std::size_t group =
      std::bit_floor(std::min<std::size_t>(group_sums.work_group_limit(), 64));
  auto sums = cle::create<int>(cle::shape{ones.size() / group});
  const cle::kernel sized = group_sums.over(ones.shape()).in_groups_of(cle::shape{group});
  sized(ones, sums, cle::local_memory<int>(group));

  const auto parts = cle::pull(sums);
  return std::accumulate(parts.begin(), parts.end(), 0) == 3 * 1024;
}

bool clij_dialect() {
  const auto program = cle::program::from_string(R"(
    constant sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

    kernel void step_x(IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, float gain) {
      const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
      const float here = READ_IMAGE(src, sampler, POS_src_INSTANCE(x, y, z, 0)).x;
      const float next = READ_IMAGE(src, sampler, POS_src_INSTANCE(x + 1, y, z, 0)).x;
      WRITE_IMAGE(dst, POS_dst_INSTANCE(x, y, z, 0), CONVERT_dst_PIXEL_TYPE(gain * (next - here)));
    })");
  const auto row = cle::push(std::vector<std::uint16_t>{5, 10, 400, 0});
  auto steps = cle::create_like<std::uint8_t>(row);
  program["step_x"](row, steps, 2);  // 10, 255, 0, 0

  std::cout << steps << '\n';
  const auto result = cle::pull(steps);
  return std::vector<int>(result.begin(), result.end()) == std::vector{10, 255, 0, 0};
}

}  // namespace

int main() try {
  return plain_kernel() && work_groups() && clij_dialect() ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
