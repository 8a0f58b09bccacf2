#pragma once

// Operations with one result for each axis. The body gets a span of the outputs: the user's, or
// places for new arrays. It passes that to write_outputs().

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include <clespan/frame/invoke.hpp>

namespace clespan::detail {

/// Lets `fill` write the first `count` outputs as plain buffers of `type`, in the shape of the
/// call's `src` and apart from it. The other outputs become 0. Without pixels, nothing runs.
void write_outputs(const filter_call& call, std::span<array_ref> outputs, std::size_t count,
                   pixel_type type, function_ref<void(std::span<const array_ref>)> fill);

/// `Count` is the number of results, if that is not the rank.
template <class T, std::size_t Count = 0, class Body, class Src, class... Arguments>
auto run_for_each_axis(std::string_view name, Body* body, const Src& src,
                       const Arguments&... arguments) {
  std::array<array_ref, Count == 0 ? Src::rank() : Count> outputs;
  run_operation(name, new_array(), returns<T>, body, src, std::span<array_ref>(outputs),
                arguments...);
  std::array<device_array<T, Src::rank()>, outputs.size()> arrays;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    arrays[i] = access::make<device_array<T, Src::rank()>>(outputs[i]);
  }
  return arrays;
}

template <class Dst, std::size_t Count, class Body, class Src, class... Arguments>
void run_into_each(std::string_view name, const std::array<Dst, Count>& dst, Body* body,
                   const Src& src, const Arguments&... arguments) {
  std::array<array_ref, Count> outputs;
  for (std::size_t i = 0; i < Count; ++i) outputs[i] = ref_of(dst[i]);
  run_operation(name, dst[0], returns<pixel_of<Dst>>, body, src, std::span<array_ref>(outputs),
                arguments...);
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/frame/impl/several_outputs.ipp>
#endif
