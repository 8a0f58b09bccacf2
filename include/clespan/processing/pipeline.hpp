#pragma once

#include <array>
#include <cstddef>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <clespan/array/transfer.hpp>
#include <clespan/processing/pipeline_plan.hpp>
#include <clespan/runtime/profiler.hpp>

namespace clespan {
namespace detail {

template <class Argument>
inline constexpr bool is_output_key = false;
template <class T, std::size_t Rank>
inline constexpr bool is_output_key<output_key<T, Rank>> = true;

template <class Array>
inline constexpr bool is_owning_array = false;
template <class T, std::size_t Rank, memory_type M>
inline constexpr bool is_owning_array<device_array<T, Rank, M>> = true;

/// The launch itself refuses an output for a const pointer or a read-only image; in the dialect it
/// lets an output be read too.
void require_unread(const kernel& code, std::span<const bool> is_write_only);

}  // namespace detail

/// The buffers and compiled kernels of a plan on one device, with a stream and a profiler of their
/// own. Make it a member of your class. One thread uses it at a time; clone() gives another its
/// own. Destroying it frees every buffer, except those that your views still show.
///
/// A name that the plan lacks, or a key of other types than the buffer's, throws argument_error.
class pipeline {
 public:
  /// On the device that the plan chooses. Checks the plan against the device, compiles, then
  /// allocates all the buffers, filled with zeros, or none. Throws as choose_device() does,
  /// build_error, or shape_error for work-groups that are too large.
  explicit pipeline(const pipeline_plan& plan) : pipeline(plan, plan.choose_device()) {}
  /// On `owner`, whatever kind of device the plan asks for.
  pipeline(const pipeline_plan& plan, const clespan::device& owner)
      : pipeline(plan, clespan::stream(owner)) {}
  /// On an existing stream, such as a borrowed one.
  pipeline(const pipeline_plan& plan, const clespan::stream& line)
      : pipeline(line, plan.buffers_, plan.kernels_, plan.request_.spare_bytes) {}

  pipeline(const pipeline&) = delete;
  pipeline& operator=(const pipeline&) = delete;
  /// Leaves `other` without buffers and kernels.
  pipeline(pipeline&& other) noexcept = default;
  pipeline& operator=(pipeline&& other) noexcept = default;
  ~pipeline() = default;

  /// A pipeline on the same device with a new stream and profiler, and copies of the buffers.
  /// Compiled kernels and shared inputs are shared. Several threads may clone one pipeline at once.
  [[nodiscard]] pipeline clone() const {
    return {clespan::stream(device()), buffers_, kernels_, spare_bytes_};
  }

  [[nodiscard]] clespan::device device() const { return stream_.device(); }
  /// Where all that writes the buffers is queued.
  [[nodiscard]] const clespan::stream& stream() const noexcept { return stream_; }
  /// Records the stream, once you start() it.
  [[nodiscard]] const clespan::profiler& profiler() const noexcept { return profiler_; }

  /// The buffer as a view for operations: const if the buffer is read-only, or the pipeline const.
  template <class T, std::size_t Rank, buffer_access Access>
  [[nodiscard]] auto operator[](const buffer_key<T, Rank, Access>& key) {
    static_assert(Access != buffer_access::write_only,
                  "clespan: the buffer is write-only; use output(key) or pull(key)");
    return view<std::conditional_t<Access == buffer_access::read_only, const T, T>>(key);
  }
  template <class T, std::size_t Rank, buffer_access Access>
  [[nodiscard]] device_view<const T, Rank> operator[](
      const buffer_key<T, Rank, Access>& key) const {
    static_assert(Access != buffer_access::write_only,
                  "clespan: the buffer is write-only; use output(key) or pull(key)");
    return view<const T>(key);
  }

  /// The buffer as the output of an operation, or to hand on as a result.
  template <class T, std::size_t Rank, buffer_access Access>
  [[nodiscard]] device_view<T, Rank> output(const buffer_key<T, Rank, Access>& key) {
    static_assert(Access != buffer_access::read_only,
                  "clespan: the buffer is read-only; fill it with push(host, key) or adopt()");
    return view<T>(key);
  }

  /// As clespan::push(). Throws argument_error for a shared input.
  template <class As = void, host_data Host, class T, std::size_t Rank, buffer_access Access>
  void push(const Host& host, const buffer_key<T, Rank, Access>& key) {
    clespan::push<As>(host, push_target(key));
  }

  /// As clespan::push_async().
  template <class As = void, detail::lasting_host_data Host, class T, std::size_t Rank,
            buffer_access Access>
  event push_async(Host&& host, const buffer_key<T, Rank, Access>& key) {
    return clespan::push_async<As>(std::forward<Host>(host), push_target(key));
  }

  /// As clespan::pull(), into a new host array.
  template <class As = void, class T, std::size_t Rank, buffer_access Access>
  [[nodiscard]] auto pull(const buffer_key<T, Rank, Access>& key) const {
    return clespan::pull<As>(view<const T>(key));
  }

  /// As clespan::pull(), into existing pixels.
  template <class As = void, class T, std::size_t Rank, buffer_access Access, host_data Host>
  void pull(const buffer_key<T, Rank, Access>& key, Host&& host) const {
    clespan::pull<As>(view<const T>(key), std::forward<Host>(host));
  }

  /// As clespan::pull_async().
  template <class As = void, class T, std::size_t Rank, buffer_access Access,
            detail::lasting_host_data Host>
  event pull_async(const buffer_key<T, Rank, Access>& key, Host&& host) const {
    return clespan::pull_async<As>(view<const T>(key), std::forward<Host>(host));
  }

  /// Puts an existing array or view in a buffer's place, with no copy, and frees the old memory.
  /// An input is shared: it keeps its stream, and the pipeline never writes it. An array that is
  /// moved in, and any that kernels write, go over to the pipeline's stream.
  ///
  /// Throws shape_error unless it has the buffer's shape, and argument_error on another device.
  template <class T, std::size_t Rank, buffer_access Access, class Array>
    requires readable<std::remove_cvref_t<Array>>
  void adopt(const buffer_key<T, Rank, Access>& key, Array&& array) {
    static_assert(std::is_same_v<detail::pixel_of<Array>, T> && detail::rank_of<Array> == Rank,
                  "clespan: an adopted array must have the buffer's pixel type and rank");
    static_assert(Access == buffer_access::read_only || writable<Array>,
                  "clespan: only an input can adopt const pixels");
    constexpr bool moved_in = detail::is_owning_array<Array>;
    replace(buffers_[position_of(key)], detail::ref_of(array),
            Access == buffer_access::read_only && !moved_in);
    if constexpr (moved_in) array = {};
  }

  /// The kernel, with the plan's work-groups: for over(), prepare() or work_group_limit().
  [[nodiscard]] const clespan::kernel& kernel(std::string_view name) const {
    return kernels_[detail::position_of(kernels_, "kernel", name)].code;
  }

  /// Queues a kernel. Arguments are keys, or whatever else a kernel takes. Throws argument_error
  /// if the kernel may write a read-only buffer, or is seen to read a write-only one.
  template <class... Arguments>
  void run(std::string_view name, Arguments&&... arguments) {
    run(kernel(name), std::forward<Arguments>(arguments)...);
  }
  template <class... Arguments>
  void run(const clespan::kernel& code, Arguments&&... arguments) {
    detail::require_unread(code, std::array<bool, sizeof...(Arguments)>{
                                     detail::is_output_key<std::remove_cvref_t<Arguments>>...});
    code(resolve(arguments)...);
  }

  /// Prints the device, then a line for each buffer and kernel.
  friend std::ostream& operator<<(std::ostream& out, const pipeline& self) {
    std::string lines = detail::text({"pipeline on ", self.device().name(), "\n"});
    for (const detail::pipeline_buffer& buffer : self.buffers_) {
      const detail::array_ref& array = buffer.array;
      lines += detail::text({"  ", buffer.name, ": ",
                             detail::describe(buffer.access, array.type, array.extents.size()),
                             ", shape ", array.extents, ", ", array.bytes(), " bytes",
                             buffer.lent ? ", shared\n" : "\n"});
    }
    for (const detail::pipeline_kernel& entry : self.kernels_) {
      lines += detail::text({"  ", entry.name, ": kernel\n"});
    }
    return out << lines;
  }

 private:
  pipeline(const clespan::stream& line, const detail::pipeline_buffers& buffers,
           std::vector<detail::pipeline_kernel> kernels, std::size_t spare_bytes);

  [[nodiscard]] std::size_t position_of(std::string_view name, pixel_type type, std::size_t rank,
                                        buffer_access access) const;

  template <class T, std::size_t Rank, buffer_access Access>
  [[nodiscard]] std::size_t position_of(const buffer_key<T, Rank, Access>& key) const {
    return position_of(key.name(), pixel_type_of<T>, Rank, Access);
  }

  template <class Element, class T, std::size_t Rank, buffer_access Access>
  [[nodiscard]] device_view<Element, Rank> view(const buffer_key<T, Rank, Access>& key) const {
    return detail::access::make<device_view<Element, Rank>>(buffers_[position_of(key)].array);
  }

  template <class T, std::size_t Rank, buffer_access Access>
  [[nodiscard]] device_view<T, Rank> push_target(const buffer_key<T, Rank, Access>& key) const {
    const detail::pipeline_buffer& buffer = buffers_[position_of(key)];
    if (buffer.lent) {
      detail::fail<argument_error>(
          {buffer.purpose(), " is a shared input, which only its owner may write"});
    }
    return view<T>(key);
  }

  template <class T, std::size_t Rank, buffer_access Access>
  [[nodiscard]] auto resolve(const buffer_key<T, Rank, Access>& key) {
    if constexpr (Access == buffer_access::write_only) {
      return out(output(key));
    } else {
      return (*this)[key];
    }
  }
  template <launchable Argument>
  [[nodiscard]] static Argument& resolve(Argument& argument) {
    return argument;
  }

  void replace(detail::pipeline_buffer& buffer, detail::array_ref array, bool lent);

  clespan::stream stream_;
  clespan::profiler profiler_;
  detail::pipeline_buffers buffers_;
  std::vector<detail::pipeline_kernel> kernels_;
  std::size_t spare_bytes_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/processing/impl/pipeline.ipp>
#endif
