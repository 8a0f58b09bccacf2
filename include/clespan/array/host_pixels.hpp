#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <clespan/array/staging.hpp>
#include <clespan/base/host_view.hpp>

namespace clespan::detail {

template <class View>
using index_of = std::array<typename View::index_type, View::rank()>;

template <class View>
auto offset_in(const View& view, const index_of<View>& index) {
  return std::apply(view.mapping(), index);
}

/// The pixels from one index of `axis` to the next in a strided view; negative where it runs
/// backwards, which the mapping's own stride() may be unable to say.
template <class View>
std::ptrdiff_t step_along(const View& view, std::size_t axis) {
  if (view.extent(axis) < 2) return 0;
  index_of<View> next{};
  next[axis] = 1;
  return static_cast<std::ptrdiff_t>(offset_in(view, next)) -
         static_cast<std::ptrdiff_t>(offset_in(view, {}));
}

/// Whether a view is plain memory with a fixed step along each axis.
template <class View>
inline constexpr bool is_strided_memory = has_plain_accessor<View> && View::is_always_strided();

/// Calls `row(index, count, done)` for each piece of a row among `count` pixels from the `first`.
template <class View, class Row>
void for_each_row(const View& view, std::size_t first, std::size_t count, const Row& row) {
  constexpr std::size_t last_axis = View::rank() - 1;
  index_of<View> index{};
  for (std::size_t axis = View::rank(); axis-- > 0;) {
    const auto extent = static_cast<std::size_t>(view.extent(axis));
    index[axis] = static_cast<typename View::index_type>(first % extent);
    first /= extent;
  }
  for (std::size_t done = 0; done < count;) {
    const std::size_t length = (std::min)(
        count - done, static_cast<std::size_t>(view.extent(last_axis) - index[last_axis]));
    row(index, length, done);
    done += length;
    index[last_axis] = 0;
    for (std::size_t axis = last_axis; axis-- > 0;) {
      if (++index[axis] != view.extent(axis)) break;
      index[axis] = 0;
    }
  }
}

template <direction Way, class Value, class Reference, class T>
void move_pixel(Reference&& on_host, T& staged) {
  if constexpr (Way == direction::to_device) {
    staged = convert_pixel<T>(static_cast<Value>(on_host));
  } else {
    std::forward<Reference>(on_host) = convert_pixel<Value>(staged);
  }
}

template <direction Way, class T, class View>
void move_row(const View& view, index_of<View> index, std::size_t count, T* staged) {
  using value = typename View::value_type;
  if constexpr (is_strided_memory<View>) {
    auto* row = view.data_handle() + static_cast<std::ptrdiff_t>(offset_in(view, index));
    const std::ptrdiff_t step = step_along(view, View::rank() - 1);
    if (std::is_same_v<value, T> && step == 1) {
      if constexpr (Way == direction::to_device) {
        std::memcpy(staged, row, count * sizeof(T));
      } else {
        std::memcpy(row, staged, count * sizeof(T));
      }
      return;
    }
    for (std::size_t x = 0; x < count; ++x) {
      move_pixel<Way, value>(row[static_cast<std::ptrdiff_t>(x) * step], staged[x]);
    }
  } else {
    for (std::size_t x = 0; x < count; ++x, ++index.back()) {
      const auto offset = static_cast<std::size_t>(offset_in(view, index));
      move_pixel<Way, value>(view.accessor().access(view.data_handle(), offset), staged[x]);
    }
  }
}

template <class View>
bool is_row_major(const View& view) {
  std::ptrdiff_t expected = 1;
  for (std::size_t axis = View::rank(); axis-- > 0;) {
    if (view.extent(axis) > 1 && step_along(view, axis) != expected) return false;
    expected *= static_cast<std::ptrdiff_t>(view.extent(axis));
  }
  return true;
}

/// Whether the axes with steps up to some size have more indices than pixels within their reach.
bool crowds_pixels(std::span<const std::size_t> extents, std::span<const std::size_t> steps);

/// Whether several indices of a view lead to one pixel, as with a stride of 0 or sliding windows.
template <class View>
bool repeats_pixels(const View& view) {
  if constexpr (View::is_always_strided()) {
    std::array<std::size_t, View::rank()> steps{};
    for (std::size_t axis = 0; axis < View::rank(); ++axis) {
      steps[axis] = static_cast<std::size_t>(std::abs(step_along(view, axis)));
    }
    if (crowds_pixels(shape_of(view).extents(), steps)) return true;
  }
  return !view.mapping().is_unique();
}

/// Erases a host view whose pixels are `T` on the device.
template <direction Way, class T, mdspan_like View>
host_ref erase_view(const View& view) {
  using value = typename View::value_type;
  host_ref host;
  if (shape_of(view).size() == 0) return host;
  if (Way == direction::to_host && repeats_pixels(view)) {
    fail<argument_error>({"pull: the host view shows some pixels more than once"});
  }
  if constexpr (is_strided_memory<View>) {
    if constexpr (pixel<value>) {
      if (pixel_type_of<value> == pixel_type_of<T> && is_row_major(view)) {
        return dense_host(view.data_handle() + static_cast<std::ptrdiff_t>(offset_in(view, {})));
      }
    }
    const std::ptrdiff_t step = step_along(view, View::rank() - 1);
    host.scattered = step == 0 || static_cast<std::size_t>(std::abs(step)) * sizeof(value) >= 64;
  }
  host.one_thread = !has_plain_accessor<View>;
  host.move = [view](std::size_t first, std::size_t count, void* chunk) {
    for_each_row(view, first, count, [&](const auto& index, std::size_t length, std::size_t done) {
      move_row<Way>(view, index, length, static_cast<T*>(chunk) + done);
    });
  };
  return host;
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/host_pixels.ipp>
#endif
