#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>

#include <clespan/frame/filter_call.hpp>

namespace clespan::detail {

CLESPAN_DECL dims filter_call::kept_axes() const {
  if (user != nullptr) return axes_that_count(user->extents());
  dims all(src.extents.size());
  std::iota(all.begin(), all.end(), std::size_t{0});
  return all;
}

CLESPAN_DECL std::optional<std::size_t> filter_call::from_x(std::size_t axis) const {
  if (user->extents()[axis] == 1) return std::nullopt;
  const dims axes = kept_axes();
  return std::find(axes.rbegin(), axes.rend(), axis) - axes.rbegin();
}

CLESPAN_DECL array_ref filter_call::input(std::string_view name, const term& values) const {
  return squeezed(user->input_like_src(name, values));
}

CLESPAN_DECL void filter_call::write_as(pixel_type type, rounding mode,
                                        function_ref<void(const array_ref&)> fill,
                                        const array_ref& other) const {
  write_result(op, dst, type, mode, fill, {&src, &other});
}

CLESPAN_DECL pixel_type filter_call::sum_type() const {
  return facts(src.type).is_real || facts(dst.type).is_real ? real_type() : pixel_type::int64;
}

CLESPAN_DECL std::size_t named_axis(const call& user, std::int64_t axis) {
  const auto all = static_cast<std::int64_t>(user.extents().size());
  const std::int64_t rank = all - (user.has_frames() ? 1 : 0);
  if (axis < -rank || axis >= rank) {
    fail<argument_error>(
        {user.op.name(), ": axis is ", axis, ", but must be from ", -rank, " to ", rank - 1});
  }
  return static_cast<std::size_t>(all + axis - (axis < 0 ? 0 : rank));
}

CLESPAN_DECL dims axes_that_count(const dims& extents) {
  dims axes;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] != 1) axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back(extents.size() - 1);
  return axes;
}

CLESPAN_DECL array_ref squeezed(const array_ref& array) {
  array_ref result(array.memory, array.type, {}, array.offset);
  for (const std::size_t axis : axes_that_count(array.extents)) {
    result.extents.push_back(array.extents[axis]);
    if (!array.strides.empty()) result.strides.push_back(array.strides[axis]);
  }
  return result;
}

CLESPAN_DECL filter_call as_filter(call& user) {
  const array_ref dst = squeezed(user.dst());
  return {user.op, squeezed(user.src()), dst, &user};
}

CLESPAN_DECL filter_call with_all_axes(call& user) {
  const array_ref dst = user.dst();
  return {user.op, user.src(), dst};
}

}  // namespace clespan::detail
