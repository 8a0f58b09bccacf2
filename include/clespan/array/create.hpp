#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <clespan/array/device_array.hpp>
#include <clespan/base/host_view.hpp>

namespace clespan {
namespace detail {

/// `Chosen`, unless that was left at `void`.
template <class Chosen, class Otherwise>
using chosen_or = std::conditional_t<std::is_void_v<Chosen>, Otherwise, Chosen>;

template <class Array>
inline constexpr memory_type memory_of = memory_type::buffer;
template <class T, std::size_t Rank, memory_type M>
inline constexpr memory_type memory_of<device_array<T, Rank, M>> = M;

std::shared_ptr<void> allocate_pinned(device_state& owner, std::size_t bytes);

}  // namespace detail

/// A new, uninitialised array, on a device or stream if one is given.
template <class T = float, memory_type M = memory_type::buffer, std::size_t Rank>
[[nodiscard]] device_array<T, Rank, M> create(const shape<Rank>& extents,
                                              const placement& where = {}) {
  return device_array<T, Rank, M>(extents, where);
}

/// As above, of floats in the given kind of memory.
template <memory_type M, std::size_t Rank>
[[nodiscard]] device_array<float, Rank, M> create(const shape<Rank>& extents,
                                                  const placement& where = {}) {
  return create<float, M>(extents, where);
}

/// A new, uninitialised array of `model`'s shape. Its pixel type, memory type and stream are the
/// model's too, unless they are given.
template <class T, memory_type M, readable Model>
[[nodiscard]] auto create_like(const Model& model, const placement& where) {
  return create<detail::chosen_or<T, detail::pixel_of<Model>>, M>(model.shape(), where);
}
template <class T, memory_type M, readable Model>
[[nodiscard]] auto create_like(const Model& model) {
  return create_like<T, M>(model, model.stream());
}
template <class T = void, readable Model>
[[nodiscard]] auto create_like(const Model& model, const placement& where) {
  return create_like<T, detail::memory_of<Model>>(model, where);
}
template <class T = void, readable Model>
[[nodiscard]] auto create_like(const Model& model) {
  return create_like<T>(model, model.stream());
}
template <memory_type M, readable Model>
[[nodiscard]] auto create_like(const Model& model, const placement& where) {
  return create_like<void, M>(model, where);
}
template <memory_type M, readable Model>
[[nodiscard]] auto create_like(const Model& model) {
  return create_like<void, M>(model);
}

/// A new, uninitialised array with the shape of host pixels, and their type unless one is given.
template <class T = void, memory_type M = memory_type::buffer, host_data Model>
[[nodiscard]] auto create_like(const Model& model, const placement& where = {}) {
  using view = detail::view_of<const Model>;
  return create<detail::chosen_or<T, typename view::value_type>, M>(
      detail::shape_of(detail::as_view(model)), where);
}
template <memory_type M, host_data Model>
[[nodiscard]] auto create_like(const Model& model, const placement& where = {}) {
  return create_like<void, M>(model, where);
}

/// A host array in page-locked memory, which moves to and from `owner` at the full rate of its bus.
/// It stays pinned when it grows. Throws out_of_memory.
template <pixel T = float, std::size_t Rank>
[[nodiscard]] host_array<T, Rank> create_pinned(const shape<Rank>& extents,
                                                const device& owner = default_device()) {
  detail::device_state* state = detail::access::state(owner);
  return detail::access::make<host_array<T, Rank>>(
      extents, [state](std::size_t bytes) { return detail::allocate_pinned(*state, bytes); });
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/create.ipp>
#endif
