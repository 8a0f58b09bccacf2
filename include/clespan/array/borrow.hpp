#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>

#include <clespan/array/device_array.hpp>

namespace clespan {
namespace detail {

struct memory_block;

/// Checks that a caller's memory suits `line`, and takes a reference to it. Throws
/// argument_error if it is read-only, unless it is borrowed so too.
std::unique_ptr<memory_block> borrow_block(cl_mem handle, const stream& line,
                                           cl_mem_object_type expected, std::string_view operation,
                                           bool only_reads = false);

array_ref borrow_buffer(cl_mem buffer, pixel_type type, const dims& extents, const stream& line,
                        bool only_reads);
array_ref borrow_image(cl_mem image, pixel_type type, std::size_t rank, const stream& line,
                       bool only_reads);

template <class T, std::size_t Rank, memory_type M = memory_type::buffer>
using borrowed =
    std::conditional_t<std::is_const_v<T>, device_view<T, Rank>, device_array<T, Rank, M>>;

}  // namespace detail

/// A device that works in the caller's context. Asking again gives the same device, and clespan
/// keeps a reference to the context for the life of the process.
[[nodiscard]] device borrow_device(cl_context context, cl_device_id id);

[[nodiscard]] inline device borrow_device(const cl::Context& context, const cl::Device& id) {
  return borrow_device(context(), id());
}

/// A stream that queues its work on the caller's queue, in order with the caller's own commands.
/// Throws argument_error for an out-of-order queue.
[[nodiscard]] stream borrow_stream(cl_command_queue queue);

[[nodiscard]] inline stream borrow_stream(const cl::CommandQueue& queue) {
  return borrow_stream(queue());
}

/// An array over the start of the caller's buffer, with no copy. `where` must be in the buffer's
/// context. The array holds a reference of its own; growing it moves it to new memory.
/// With a const `T` the result is a view that only reads, as a read-only buffer requires.
template <class T, std::size_t Rank>
[[nodiscard]] auto borrow_buffer(cl_mem buffer, const shape<Rank>& extents,
                                 const placement& where = {}) {
  return detail::access::make<detail::borrowed<T, Rank>>(
      detail::borrow_buffer(buffer, pixel_type_of<std::remove_const_t<T>>, detail::dims_of(extents),
                            where.stream(), std::is_const_v<T>));
}

template <class T, std::size_t Rank>
[[nodiscard]] auto borrow_buffer(const cl::Buffer& buffer, const shape<Rank>& extents,
                                 const placement& where = {}) {
  return borrow_buffer<T>(buffer(), extents, where);
}

/// An array over the caller's 2D or 3D image, which must be one channel of `T`; a view
/// that only reads if `T` is const.
template <class T, std::size_t Rank>
[[nodiscard]] auto borrow_image(cl_mem image, const placement& where = {}) {
  static_assert(Rank == 2 || Rank == 3, "clespan: a borrowed image has 2 or 3 axes");
  return detail::access::make<detail::borrowed<T, Rank, memory_type::image>>(detail::borrow_image(
      image, pixel_type_of<std::remove_const_t<T>>, Rank, where.stream(), std::is_const_v<T>));
}

template <class T>
[[nodiscard]] auto borrow_image(const cl::Image2D& image, const placement& where = {}) {
  return borrow_image<T, 2>(image(), where);
}

template <class T>
[[nodiscard]] auto borrow_image(const cl::Image3D& image, const placement& where = {}) {
  return borrow_image<T, 3>(image(), where);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/borrow.ipp>
#endif
