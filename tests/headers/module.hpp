#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <clespan/core.hpp>
#include <clespan/ops/pointwise.hpp>

/// Calls into one of two separately compiled users of clespan.
struct module_calls {
  using array = clespan::device_array<float, 1>;

  array (*make)(std::size_t size, float value);
  array (*add)(const array& input, float value);
  void (*consume)(array input);
  clespan::device (*default_device)();
  void (*select)(const clespan::device& chosen);
  void (*fail_in_driver)();
};

CLESPAN_SHARED module_calls throwing_module();
CLESPAN_SHARED module_calls plain_module();

/// Static, so that each object file keeps a copy of its own.
[[maybe_unused]] static module_calls own_calls() {
  using array = module_calls::array;
  return {
      [](std::size_t size, float value) { return clespan::push(std::vector(size, value)); },
      [](const array& input, float value) { return clespan::add_image_and_scalar(input, value); },
      [](array input) { const array gone = std::move(input); },
      [] { return clespan::default_device(); },
      [](const clespan::device& chosen) { clespan::select_device(chosen); },
      [] { clespan::detail::create_queue(clespan::default_device().context()(), nullptr); },
  };
}
