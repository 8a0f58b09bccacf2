#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/array/device_copy.hpp>
#include <clespan/kernels/preamble.hpp>
#include <clespan/launch/user_source.hpp>

namespace clespan::detail {

/// A user's kernel as compiled for one device and, in the dialect, one set of array types.
struct kernel_variant {
  compiled_kernel* code = nullptr;
  std::vector<parameter> parameters;  // those that the user passes
  std::size_t group_limit = 0;
  triple required_group{};  // zeros unless the kernel has reqd_work_group_size
  std::size_t own_local_bytes = 0;
};

std::string list_names(const tokens& names);

/// The kernels that a source spells out, in its order.
tokens kernel_names_in(const user_source& source);

/// One kernel of a user's source, and the variants of it that have been compiled.
class user_kernel {
 public:
  /// Throws argument_error if the source cannot have such a kernel.
  user_kernel(const user_source& source, std::string_view name);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const dialect_kernel& dialect() const { return dialect_; }
  [[nodiscard]] bool is_dialect() const { return !dialect_.parameters.empty(); }
  /// Along further axes of a range, all work-items would do the same.
  [[nodiscard]] std::size_t axes_read() const { return axes_read_; }

  /// Compiles on first use. `arrays` are those of the dialect's parameters.
  const kernel_variant& variant(device_state& owner, const std::vector<dialect_array>& arrays);

 private:
  [[nodiscard]] std::string preamble(const device_info& device,
                                     const std::vector<dialect_array>& arrays) const;

  [[nodiscard]] bool matches_dialect(const std::vector<parameter>& compiled) const;

  kernel_variant compile(device_state& owner, const std::vector<dialect_array>& arrays) const;

  const user_source* source_;
  std::string name_;
  dialect_kernel dialect_;
  std::size_t axes_read_ = 3;
  std::mutex mutex_;
  std::map<std::string, kernel_variant, std::less<>> variants_;
};

/// What the copies of a program and their kernels share. It owns no driver handle.
class program_state {
 public:
  program_state(const std::vector<source_file>& files, const program_options& options)
      : source_(files, options) {}

  [[nodiscard]] const user_source& source() const { return source_; }

  user_kernel& kernel(std::string_view name);

 private:
  user_source source_;
  std::mutex mutex_;
  std::map<std::string, user_kernel, std::less<>> kernels_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/user_kernel.ipp>
#endif
