#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include <clespan/array/create.hpp>
#include <clespan/array/staging.hpp>
#include <clespan/launch/launch.hpp>
#include <clespan/launch/registry.hpp>

namespace clespan::detail {

/// The definitions that specialise one of the library's kernel files. They depend on types and on
/// the device, never on a shape or a value, so that those compile nothing.
class macros {
 public:
  macros& set(std::string_view name, const text_piece& value);

  /// Defines `name` as the type, with `name_BYTES`, `name_IS_SIGNED` and `name_IS_REAL`.
  macros& type(std::string_view name, pixel_type type);

  [[nodiscard]] const std::string& lines() const { return lines_; }
  [[nodiscard]] bool needs_double() const { return needs_double_; }

 private:
  std::string lines_;
  bool needs_double_ = false;
};

/// Sizes of a spatial array, padded to three axes.
struct volume_extents {
  cl_int width = 1;
  cl_int height = 1;
  cl_int depth = 1;
};

/// The work-groups of a launch. If each takes far more than one step for each of its pixels,
/// `steps` says about how many in all, and the work is then cut into launches of a fraction of a
/// second, or a display's driver would end it. Such a kernel must not ask for the number of groups.
struct work {
  work(std::size_t count, std::uint64_t steps_each = 0) : groups(count), steps(steps_each) {}

  std::size_t groups;
  std::uint64_t steps;
};

/// One call of a library operation: the stream that it runs on, and the checks, temporaries and
/// launches that all operations share. Kernels only ever see plain buffers; images and boxes are
/// copied in and out.
class operation {
 public:
  /// Runs on the stream of `anchor`: the output, or the first input if there is none.
  /// `inputs` are the user's, and must outlive this.
  operation(std::string_view name, const array_ref& anchor, std::span<const array_ref> inputs = {});

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::span<const array_ref> inputs() const { return inputs_; }
  [[nodiscard]] const stream& line() const { return line_; }
  [[nodiscard]] device_state& device() const { return device_of(line_); }
  [[nodiscard]] const kernel_tuning& tuning() const { return *tuning_; }

  /// `array` as a plain buffer. Throws argument_error if it is on another device.
  [[nodiscard]] array_ref input(std::string_view argument_name, const array_ref& array) const;

  /// Lets `fill` write a plain buffer, and sees that into `dst`. It is another than `dst` if `fill`
  /// reads that too. This is for fused kernels; all others go through write_result().
  void write(const array_ref& dst, bool is_read, function_ref<void(const array_ref&)> fill) const;

  [[nodiscard]] array_ref temporary(pixel_type type, const dims& extents) const {
    return allocate(line_, type, extents, name_);
  }

  [[nodiscard]] array_ref zeros(pixel_type type, std::size_t count) const;

  /// Kernels keep coordinates in 32 bits, and only offsets in 64.
  [[nodiscard]] volume_extents volume_of(const array_ref& array) const;

  /// As an int4, x first, without the axes of length 1, along which no pixel has a neighbour.
  [[nodiscard]] std::array<cl_int, 4> squeezed_volume_of(const array_ref& array) const;

  /// The type for real arithmetic between two pixel types. Float cannot hold every 32-bit integer.
  [[nodiscard]] pixel_type working_real(pixel_type src, pixel_type dst) const;

  /// Builds the files, in order, after the definitions and the common preamble.
  [[nodiscard]] compiled_program& build(std::initializer_list<const kernel_source*> files,
                                        const macros& definitions) const;

  /// As above, with what `generate` adds ahead of the files. `key` must determine that.
  [[nodiscard]] compiled_program& build(std::initializer_list<const kernel_source*> files,
                                        const macros& definitions, std::string key,
                                        function_ref<void(program_text&)> generate) const;

  /// Queues work-groups of the tuning's size. Throws group_too_large if the kernel takes fewer
  /// items.
  void run(compiled_program& program, std::string_view kernel, work size,
           std::span<const argument> arguments) const;

  void run(compiled_program& program, std::string_view kernel, work size,
           std::initializer_list<argument> arguments) const;

 private:
  [[nodiscard]] program_text text_of(std::initializer_list<const kernel_source*> files,
                                     const macros& definitions,
                                     function_ref<void(program_text&)> generate) const;

  std::string_view name_;
  stream line_;
  const kernel_tuning* tuning_;  // stays the same, though another thread may lower the device's
  std::span<const array_ref> inputs_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/operation.ipp>
#endif
