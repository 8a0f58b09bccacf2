#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/frame/filter_call.hpp>
#include <clespan/frame/invoke.hpp>
#include <clespan/frame/mixed_borders.hpp>
#include <clespan/launch/group_fallback.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref run_body(std::string_view name, std::initializer_list<const term*> inputs,
                                const array_ref* dst, pixel_type result_type,
                                function_ref<void(call&)> body) {
  std::vector<array_ref> arrays;
  for (const term* input : inputs) {
    if (input != nullptr) list_arrays(*input, arrays);
  }
  array_ref result;
  with_group_fallback(arrays, [&] {
    call frame(name, **inputs.begin(), arrays, dst, result_type);
    body(frame);
    result = frame.finish();
  });
  return result;
}

CLESPAN_DECL array_ref run_body(std::string_view name, std::initializer_list<const term*> inputs,
                                const array_ref* dst, pixel_type result_type,
                                function_ref<void(const filter_call&)> body) {
  const auto run = [&](call& user) { body(as_filter(user)); };
  return run_body(name, inputs, dst, result_type, function_ref<void(call&)>(run));
}

CLESPAN_DECL array_ref run_body(std::string_view name, std::initializer_list<const term*> inputs,
                                const array_ref* dst, pixel_type result_type,
                                const axis_borders& modes, function_ref<void(call&, border)> body) {
  const auto run = [&](call& user) { mixed_borders(user, modes).run(body); };
  return run_body(name, inputs, dst, result_type, function_ref<void(call&)>(run));
}

CLESPAN_DECL array_ref run_body(std::string_view name, std::initializer_list<const term*> inputs,
                                const array_ref* dst, pixel_type result_type,
                                const axis_borders& modes,
                                function_ref<void(const filter_call&, border)> body) {
  const auto run = [&](call& user, border mode) { body(as_filter(user), mode); };
  return run_body(name, inputs, dst, result_type, modes, function_ref<void(call&, border)>(run));
}

}  // namespace clespan::detail
