#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/launch/kernel_call.hpp>
#include <clespan/launch/registry.hpp>

namespace clespan {

/// A kernel of a program, in plain OpenCL C or the CLIJ dialect. A cheap handle that keeps its
/// program alive, belongs to no device, and can be launched from many threads at once.
class kernel {
 public:
  // Copying only, so that no kernel is ever left without its program.
  kernel(const kernel&) = default;
  kernel& operator=(const kernel&) = default;
  ~kernel() = default;

  [[nodiscard]] const std::string& name() const noexcept { return state_->name(); }

  /// This kernel with one work-item for each point of `range`, in place of the first output's
  /// shape. The last axis is `get_global_id(0)`.
  template <std::size_t Rank>
  [[nodiscard]] kernel over(const shape<Rank>& range) const {
    static_assert(Rank <= 3, "clespan: a range has 1 to 3 axes");
    return {program_, state_, {detail::dims_of(range), shape_.group}};
  }

  /// This kernel with work-groups of a shape that divides the range, in place of the driver's.
  template <std::size_t Rank>
  [[nodiscard]] kernel in_groups_of(const shape<Rank>& group) const {
    static_assert(Rank <= 3, "clespan: a work-group has 1 to 3 axes");
    return {program_, state_, {shape_.range, detail::dims_of(group)}};
  }

  /// Queues the kernel on the stream of its first output, compiling it first if need be. Throws
  /// build_error, or argument_error for arguments that do not suit the parameters.
  template <launchable... Arguments>
  void operator()(Arguments&&... arguments) const {
    const auto values = erase(arguments...);
    detail::kernel_call(*state_, values).run(shape_);
  }

  /// Compiles the kernel and checks the arguments as a launch would, but queues nothing.
  template <launchable... Arguments>
  void prepare(Arguments&&... arguments) const {
    const auto values = erase(arguments...);
    static_cast<void>(detail::kernel_call(*state_, values));
  }

  /// The most work-items that a work-group can have in a launch with these arguments.
  template <launchable... Arguments>
    requires(sizeof...(Arguments) > 0)
  [[nodiscard]] std::size_t work_group_limit(Arguments&&... arguments) const {
    const auto values = erase(arguments...);
    return detail::kernel_call(*state_, values).variant().group_limit;
  }

  /// As above, on a device. Throws argument_error for a kernel in the CLIJ dialect, whose code
  /// depends on its arrays.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::size_t work_group_limit(
      const device& where = default_device()) const {
    if (state_->is_dialect()) {
      detail::fail<argument_error>({name(),
                                    ": a kernel in the CLIJ dialect is compiled for its arrays; "
                                    "give work_group_limit() the arguments of a launch"});
    }
    return state_->variant(*detail::access::state(where), {}).group_limit;
  }

 private:
  friend struct detail::access;

  kernel(detail::shared<detail::program_state> owner, detail::user_kernel* state,
         detail::launch_shape shape)
      : program_(std::move(owner)), state_(state), shape_(std::move(shape)) {}

  template <class... Arguments>
  static std::array<detail::kernel_value, sizeof...(Arguments)> erase(Arguments&... arguments) {
    return {detail::erase_argument(arguments)...};
  }

  detail::shared<detail::program_state> program_;  // owns state_
  detail::user_kernel* state_;
  detail::launch_shape shape_;
};

/// Your own OpenCL C, with its options. It is compiled when a device first needs it, and cached in
/// memory and on disk. A cheap handle that many threads can share.
class program {
 public:
  /// An embedded file: `program(registry["blur"])`.
  CLESPAN_HOST_CONTROL explicit program(const kernel_source& source,
                                        const program_options& options = {})
      : program(embed(&source, 1, options)) {}

  /// Several embedded files as one text, in order.
  [[nodiscard]] CLESPAN_HOST_CONTROL static program from_embedded(
      const std::vector<kernel_source>& sources, const program_options& options = {}) {
    return embed(sources.data(), sources.size(), options);
  }

  [[nodiscard]] CLESPAN_HOST_CONTROL static program from_string(
      std::string_view source, const program_options& options = {}) {
    return make({{options.name.empty() ? "source" : options.name, std::string(source)}}, options);
  }

  /// Reads the file now. Throws io_error.
  [[nodiscard]] static program from_file(const std::filesystem::path& path,
                                         const program_options& options = {}) {
    return read(&path, 1, options);
  }

  /// Reads the files now, as one text in order. Throws io_error.
  [[nodiscard]] CLESPAN_HOST_CONTROL static program from_files(
      const std::vector<std::filesystem::path>& paths, const program_options& options = {}) {
    return read(paths.data(), paths.size(), options);
  }

  /// As above. Without it, two string literals would be taken for a pair of iterators.
  [[nodiscard]] static program from_files(std::initializer_list<std::filesystem::path> paths,
                                          const program_options& options = {}) {
    return read(paths.begin(), paths.size(), options);
  }

  // Copying only, so that no program is ever left without its source.
  program(const program&) = default;
  program& operator=(const program&) = default;
  ~program() = default;

  /// What messages call it: the names of its files.
  [[nodiscard]] const std::string& name() const noexcept { return state_->source().name(); }

  /// The kernels that the source spells out, in its order; not those that macros generate.
  [[nodiscard]] std::vector<std::string> kernel_names() const {
    const detail::tokens found = detail::kernel_names_in(state_->source());
    std::vector<std::string> names(found.size());
    for (std::size_t index = 0; index < found.size(); ++index) names[index] = found[index];
    return names;
  }

  /// Throws argument_error if there is no such kernel, or leaves that to the first launch where
  /// macros or included files could generate it.
  [[nodiscard]] CLESPAN_HOST_CONTROL clespan::kernel kernel(std::string_view name) const {
    return detail::access::make<clespan::kernel>(state_, &state_->kernel(name),
                                                 detail::launch_shape{});
  }

  /// As kernel(name).
  [[nodiscard]] clespan::kernel operator[](std::string_view name) const { return kernel(name); }

  /// The only kernel. Throws argument_error if there are several, or none.
  [[nodiscard]] CLESPAN_HOST_CONTROL clespan::kernel kernel() const {
    const detail::tokens names = detail::kernel_names_in(state_->source());
    if (names.size() != 1) {
      detail::fail<argument_error>({"program ", name(), " has ", names.size(), " kernels (",
                                    detail::list_names(names), "); ask for one by name"});
    }
    return kernel(names[0]);
  }

  /// Compiles the plain kernels now rather than at their first launch. Those in the CLIJ dialect
  /// depend on their arrays: see kernel::prepare(). Throws build_error.
  CLESPAN_HOST_CONTROL void build(const device& where = default_device()) const {
    detail::device_state& owner = *detail::access::state(where);
    if (!state_->source().uses_dialect()) {
      state_->source().build(owner, "", "");
      return;
    }
    for (const std::string_view each : detail::kernel_names_in(state_->source())) {
      detail::user_kernel& one = state_->kernel(each);
      if (!one.is_dialect()) one.variant(owner, {});
    }
  }

 private:
  explicit program(detail::shared<detail::program_state> state) : state_(std::move(state)) {}

  CLESPAN_HOST_CONTROL static program embed(const kernel_source* sources, std::size_t count,
                                            const program_options& options) {
    detail::light_vector<detail::source_file> files;
    for (const kernel_source* source = sources; source != sources + count; ++source) {
      files.push_back({detail::text({source->name, ".cl"}), source->text()});
    }
    return make(files, options);
  }

  CLESPAN_HOST_CONTROL static program read(const std::filesystem::path* paths, std::size_t count,
                                           const program_options& options) {
    detail::light_vector<detail::source_file> files;
    for (const std::filesystem::path* path = paths; path != paths + count; ++path) {
      files.push_back({path->string(), detail::read_file(*path)});
    }
    return make(files, options);
  }

  static program make(const detail::light_vector<detail::source_file>& files,
                      const program_options& options) {
    return program(
        detail::shared<detail::program_state>(new detail::program_state(files, options)));
  }

  detail::shared<detail::program_state> state_;
};

}  // namespace clespan
