#pragma once

#include <string_view>

#include <clespan/engines/label_index.hpp>

// The frame of the operations that make an image from an index of the labels.

namespace clespan::detail {

/// Fills an output of the labels' shape.
using object_step = function_ref<void(const operation&, const label_index&, const array_ref&)>;

void run_object_step(std::string_view name, const array_ref& labels, object_step step,
                     const array_ref& dst);

/// Runs a step into `dst`, or if there is none into a new array of `T`, which it returns.
template <class T, class Labels, class... Dst>
auto per_object(std::string_view name, const Labels& labels, object_step step, const Dst&... dst) {
  static_assert(sizeof...(Dst) <= 1, "clespan: too many arrays for this operation");
  require_labels<Labels>();
  if constexpr (sizeof...(Dst) == 0) {
    auto result = create_result<T>(name, labels);
    run_object_step(name, ref_of(labels), step, ref_of(result));
    return result;
  } else {
    (require_same_rank<Labels, Dst>(), ...);
    run_object_step(name, ref_of(labels), step, ref_of(dst)...);
  }
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/per_object.ipp>
#endif
