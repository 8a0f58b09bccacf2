#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/launch/program.hpp>
#include <clespan/processing/device_request.hpp>
#include <clespan/processing/pipeline_buffer.hpp>

namespace clespan {
namespace detail {

struct pipeline_kernel {
  std::string name;
  kernel code;
  dims group;  // empty unless the plan chose one
};

/// The position of the entry called `name`. Throws argument_error, listing those that there are.
template <class Entry>
std::size_t position_of(const std::vector<Entry>& entries, std::string_view what,
                        std::string_view name) {
  for (std::size_t position = 0; position < entries.size(); ++position) {
    if (entries[position].name == name) return position;
  }
  std::string names;
  for (const Entry& entry : entries) append_text(names, {names.empty() ? "" : ", ", entry.name});
  fail<argument_error>(
      {"pipeline: there is no ", what, " '", name, "'; it has: ", names.empty() ? "none" : names});
}

template <class Entry>
void add_named(std::vector<Entry>& entries, std::string_view what, Entry entry) {
  for (const Entry& known : entries) {
    if (known.name == entry.name) {
      fail<argument_error>({"pipeline_plan: there is already a ", what, " '", entry.name, "'"});
    }
  }
  entries.push_back(std::move(entry));
}

}  // namespace detail

/// What a pipeline needs: a kind of device, named buffers and kernels. A plain value that allocates
/// nothing, from which any number of pipelines can be made. Adding a name twice throws
/// argument_error.
class pipeline_plan {
 public:
  pipeline_plan() = default;
  explicit pipeline_plan(device_request request) : request_(std::move(request)) {}

  /// Declares a buffer that kernels read and write.
  template <pixel T = float, memory_type M = memory_type::buffer, std::size_t Rank>
  buffer_key<T, Rank> add_buffer(std::string_view name, const shape<Rank>& extents) {
    return declare<T, M, buffer_access::read_write>(name, extents);
  }

  /// Declares a buffer that kernels only read.
  template <pixel T = float, memory_type M = memory_type::buffer, std::size_t Rank>
  input_key<T, Rank> add_input(std::string_view name, const shape<Rank>& extents) {
    return declare<T, M, buffer_access::read_only>(name, extents);
  }

  /// Declares a buffer that kernels only write.
  template <pixel T = float, memory_type M = memory_type::buffer, std::size_t Rank>
  output_key<T, Rank> add_output(std::string_view name, const shape<Rank>& extents) {
    return declare<T, M, buffer_access::write_only>(name, extents);
  }

  /// Adopts an existing array or view as an input, which the plan and all its pipelines share and
  /// keep alive. They then use its device.
  template <readable Array>
  auto add_input(std::string_view name, const Array& array) {
    add({std::string(name), buffer_access::read_only, memory_type::buffer, detail::ref_of(array),
         true});
    return input_key<detail::pixel_of<Array>, Array::rank()>(name);
  }

  /// Adds a kernel under a name of your choice, so that one source can be added with several sets
  /// of options. It keeps the range that over() gave it.
  void add_kernel(std::string_view name, const kernel& code) {
    detail::add_named(kernels_, "kernel", {std::string(name), code, {}});
  }

  /// As above, with work-groups of a chosen shape.
  template <std::size_t Rank>
  void add_kernel(std::string_view name, const kernel& code, const shape<Rank>& group) {
    detail::add_named(kernels_, "kernel",
                      {std::string(name), code.in_groups_of(group), detail::dims_of(group)});
  }

  /// Adds each of the program's kernel_names(), or none if one of them is taken.
  void add_program(const program& code);

  /// The bytes of the buffers that each pipeline allocates. The pool rounds each of them up.
  [[nodiscard]] std::size_t size_bytes() const;

  /// The device that a pipeline would use now: that of the adopted inputs, else the default device
  /// if the request allows it and it has room, else the best that does. Throws device_error if the
  /// request allows none, and out_of_memory or unsupported_error with each device's reason.
  [[nodiscard]] device choose_device() const;

 private:
  friend class pipeline;

  template <class T, memory_type M, buffer_access Access, std::size_t Rank>
  buffer_key<T, Rank, Access> declare(std::string_view name, const shape<Rank>& extents) {
    static_assert(M == memory_type::buffer || Rank <= 3, "clespan: an image has 1 to 3 axes");
    add({std::string(name), Access, M, {nullptr, pixel_type_of<T>, detail::dims_of(extents)}});
    return buffer_key<T, Rank, Access>(name);
  }

  void add(detail::pipeline_buffer buffer);

  device_request request_;
  detail::pipeline_buffers buffers_;
  std::vector<detail::pipeline_kernel> kernels_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/processing/impl/pipeline_plan.ipp>
#endif
