#include <cmath>
#include <cstdint>
#include <iostream>

#include <clespan/ops/generate.hpp>
#include <clespan/ops/pointwise.hpp>

#include <clespan/core.hpp>

namespace cle = clespan;

int main() {
  auto stack = cle::create<std::uint16_t>(cle::shape{4, 32, 48});
  auto dark = cle::create<std::uint16_t>(cle::shape{32, 48});
  cle::set_ramp_x(stack);
  cle::set(dark, 10);

  const auto signal = stack - dark;  // int32, the plane under every slice; nothing runs yet
  auto bright = cle::evaluate(cle::sqrt(signal * 2 + 3) > 8);  // one kernel, uint8

  auto display = cle::create_like<std::uint8_t>(stack);
  cle::evaluate(cle::where(bright, signal * 6.5f, 0), display);  // rounded and saturated

  const cle::pointwise_function anscombe("2 * sqrt(max(a, 0.0f) + 0.375f)");
  auto stabilised = cle::evaluate(anscombe(signal) - 1);

  std::cout << display.slice(0, 0) << '\n';
  const auto shown = cle::pull(display);
  const float corner = cle::pull(stabilised)(0, 0, 47);
  const bool right = shown(3, 5, 40) == 0 && shown(3, 5, 41) == 202 &&
                     std::abs(corner - (2 * std::sqrt(37.375f) - 1)) < 1e-4f;
  return right ? 0 : 1;
}
