#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/frame/call.hpp>

namespace clespan::detail {

/// What the body of a spatial operation is given, if its result has the shape of its input: that
/// input as a plain buffer, and the output, both without their axes of extent 1. A step within an
/// operation can be one too: `{op, src, between}`.
struct filter_call {
  operation op;
  array_ref src;
  array_ref dst;
  /// The user's call, in the user's axes, to declare the reach on. Null for a step.
  call* user = nullptr;

  /// Of values for each of the user's axes, those for the axes that `src` has.
  template <class T>
  [[nodiscard]] std::vector<T> kept(std::span<const T> values) const {
    std::vector<T> some;
    for (const std::size_t axis : kept_axes()) some.push_back(values[axis]);
    return some;
  }
  /// Which of the user's axes each one of `src` is.
  [[nodiscard]] dims kept_axes() const;
  /// Which axis of `src`, counted from x, one of the user's is; nothing if it has extent 1.
  [[nodiscard]] std::optional<std::size_t> from_x(std::size_t axis) const;

  /// A further input as a plain buffer in the shape of `src`. Throws shape_error.
  [[nodiscard]] array_ref input(std::string_view name, const term& values) const;

  /// As write_result(), into `dst`. `other` is a further temporary that `fill` reads.
  void write_as(pixel_type type, rounding mode, function_ref<void(const array_ref&)> fill,
                const array_ref& other = {}) const;

  [[nodiscard]] pixel_type real_type() const { return op.working_real(src.type, dst.type); }
  /// As real_type(), but double for wide integers if the device has it: float would merge close
  /// ones.
  [[nodiscard]] pixel_type precise_type() const {
    return !facts(src.type).is_real && src.pixel_bytes() >= 4 ? op.working_real(dst.type, src.type)
                                                              : real_type();
  }
  /// The type for sums and products: between integers they are exact.
  [[nodiscard]] pixel_type sum_type() const;

  /// Whether `src` has an axis, counted from x, along which pixels have neighbours.
  [[nodiscard]] bool spans(std::size_t axis) const {
    return xyz_of(src.extents)[axis] > 1 && (axis != 2 || user == nullptr || !user->has_frames());
  }
};

/// Which of the call's axes the user means: one of a frame, counted from the end if it is negative.
/// Throws argument_error.
std::size_t named_axis(const call& user, std::int64_t axis);

/// The axes that count: those of another extent than 1, or else the last.
dims axes_that_count(const dims& extents);

/// The same pixels with only those axes.
array_ref squeezed(const array_ref& array);

filter_call as_filter(call& user);

/// As above, with all the user's axes: for a parameter that names one, or an array that has them.
filter_call with_all_axes(call& user);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/frame/impl/filter_call.ipp>
#endif
