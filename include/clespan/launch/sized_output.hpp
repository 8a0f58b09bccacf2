#pragma once

#include <cstddef>

#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// The output of an operation whose shape depends on the pixels: the user's, or a new one.
class sized_output {
 public:
  explicit sized_output(pixel_type type) : type_(type) {}
  explicit sized_output(const array_ref& dst) : type_(dst.type), given_(&dst) {}

  [[nodiscard]] pixel_type type() const { return type_; }
  /// The array on whose stream the operation runs.
  [[nodiscard]] const array_ref& anchor(const array_ref& input) const {
    return given_ != nullptr ? *given_ : input;
  }

  /// Throws shape_error if the user's has another shape.
  [[nodiscard]] array_ref of_shape(const operation& op, const dims& extents) const;

 private:
  pixel_type type_;
  const array_ref* given_ = nullptr;
};

/// Calls `run` with `dst`, or if there is none returns its result as an array of `T` and `Rank`.
template <class T, std::size_t Rank, class... Dst>
auto with_sized_output(function_ref<array_ref(const sized_output&)> run, const Dst&... dst) {
  static_assert(sizeof...(Dst) <= 1, "clespan: too many arrays for this operation");
  static_assert(((rank_of<Dst> == Rank) && ...),
                "clespan: a vector has one axis, and a list of points two");
  if constexpr (sizeof...(Dst) == 0) {
    return access::make<device_array<T, Rank>>(run(sized_output(pixel_type_of<T>)));
  } else {
    run(sized_output(ref_of(dst)...));
  }
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/sized_output.ipp>
#endif
