#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/halo.hpp>
#include <clespan/launch/kernel_argument.hpp>
#include <clespan/launch/program_options.hpp>
#include <clespan/launch/registry.hpp>

namespace clespan {
namespace detail {

class program_state;
class user_kernel;
struct source_file;

/// The caller's choices for a launch, slowest axis first. Empty where none was made.
struct launch_choices {
  dims range{};
  dims group{};
  std::optional<halo> reach{};
};

}  // namespace detail

/// A kernel of a program, in plain OpenCL C or the CLIJ dialect. A cheap handle that keeps its
/// program alive, belongs to no device, and can be launched from many threads at once.
class kernel {
 public:
  // Copying only, so that no kernel is ever left without its program.
  kernel(const kernel&) = default;
  kernel& operator=(const kernel&) = default;
  ~kernel() = default;

  [[nodiscard]] const std::string& name() const noexcept;

  /// This kernel with one work-item for each point of `range`, in place of the first output's
  /// shape. The last axis is `get_global_id(0)`.
  template <std::size_t Rank>
  [[nodiscard]] kernel over(const shape<Rank>& range) const {
    static_assert(Rank <= 3, "clespan: a range has 1 to 3 axes");
    return {program_, state_, {detail::dims_of(range), choices_.group, choices_.reach}};
  }

  /// This kernel with work-groups of a shape that divides the range, in place of the driver's.
  template <std::size_t Rank>
  [[nodiscard]] kernel in_groups_of(const shape<Rank>& group) const {
    static_assert(Rank <= 3, "clespan: a work-group has 1 to 3 axes");
    return {program_, state_, {choices_.range, detail::dims_of(group), choices_.reach}};
  }

  /// This kernel, with your promise that each pixel that it writes depends only on those within
  /// `reach` of it, and not on its position. Tiles then work out their halo with it.
  [[nodiscard]] kernel with_reach(const halo& reach) const;

  /// Queues the kernel on the stream of its first output, compiling it first if need be. Throws
  /// build_error, or argument_error for arguments that do not suit the parameters.
  template <launchable... Arguments>
  void operator()(Arguments&&... arguments) const {
    run(erase(arguments...));
  }

  /// Compiles the kernel and checks the arguments as a launch would, but queues nothing.
  template <launchable... Arguments>
  void prepare(Arguments&&... arguments) const {
    static_cast<void>(compile_for(erase(arguments...)));
  }

  /// The most work-items that a work-group can have in a launch with these arguments.
  template <launchable... Arguments>
    requires(sizeof...(Arguments) > 0)
  [[nodiscard]] std::size_t work_group_limit(Arguments&&... arguments) const {
    return compile_for(erase(arguments...));
  }

  /// As above, on a device. Throws argument_error for a kernel in the CLIJ dialect, whose code
  /// depends on its arrays.
  [[nodiscard]] std::size_t work_group_limit(const device& where = default_device()) const;

 private:
  friend struct detail::access;

  kernel(std::shared_ptr<detail::program_state> owner, detail::user_kernel* state,
         detail::launch_choices choices);

  template <class... Arguments>
  static std::array<detail::kernel_value, sizeof...(Arguments)> erase(Arguments&... arguments) {
    return {detail::erase_argument(arguments)...};
  }

  void run(std::span<const detail::kernel_value> values) const;
  /// Returns the work-group limit.
  [[nodiscard]] std::size_t compile_for(std::span<const detail::kernel_value> values) const;

  std::shared_ptr<detail::program_state> program_;  // owns state_
  detail::user_kernel* state_;
  detail::launch_choices choices_;
};

/// Your own OpenCL C, with its options. It is compiled when a device first needs it, and cached in
/// memory and on disk. A cheap handle that many threads can share.
class program {
 public:
  /// An embedded file: `program(registry["blur"])`.
  explicit program(const kernel_source& source, const program_options& options = {});

  /// Several embedded files as one text, in order.
  [[nodiscard]] static program from_embedded(const std::vector<kernel_source>& sources,
                                             const program_options& options = {});

  [[nodiscard]] static program from_string(std::string_view source,
                                           const program_options& options = {});

  /// Reads the file now. Throws io_error.
  [[nodiscard]] static program from_file(const std::filesystem::path& path,
                                         const program_options& options = {});

  /// Reads the files now, as one text in order. Throws io_error.
  [[nodiscard]] static program from_files(const std::vector<std::filesystem::path>& paths,
                                          const program_options& options = {});

  /// As above. Without it, two string literals would be taken for a pair of iterators.
  [[nodiscard]] static program from_files(std::initializer_list<std::filesystem::path> paths,
                                          const program_options& options = {});

  // Copying only, so that no program is ever left without its source.
  program(const program&) = default;
  program& operator=(const program&) = default;
  ~program() = default;

  /// What messages call it: the names of its files.
  [[nodiscard]] const std::string& name() const noexcept;

  /// The kernels that the source spells out, in its order; not those that macros generate.
  [[nodiscard]] std::vector<std::string> kernel_names() const;

  /// Throws argument_error if there is no such kernel, or leaves that to the first launch where
  /// macros or included files could generate it.
  [[nodiscard]] clespan::kernel kernel(std::string_view name) const;

  /// As kernel(name).
  [[nodiscard]] clespan::kernel operator[](std::string_view name) const;

  /// The only kernel. Throws argument_error if there are several, or none.
  [[nodiscard]] clespan::kernel kernel() const;

  /// Compiles the plain kernels now rather than at their first launch. Those in the CLIJ dialect
  /// depend on their arrays: see kernel::prepare(). Throws build_error.
  void build(const device& where = default_device()) const;

 private:
  explicit program(std::shared_ptr<detail::program_state> state);

  static program embed(const kernel_source* sources, std::size_t count,
                       const program_options& options);

  static program read(const std::filesystem::path* paths, std::size_t count,
                      const program_options& options);

  static program make(const std::vector<detail::source_file>& files,
                      const program_options& options);

  std::shared_ptr<detail::program_state> state_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/program.ipp>
#endif
