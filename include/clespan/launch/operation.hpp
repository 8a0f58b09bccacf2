#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/array/create.hpp>
#include <clespan/array/staging.hpp>
#include <clespan/kernels/preamble.hpp>
#include <clespan/launch/launch.hpp>
#include <clespan/launch/registry.hpp>

namespace clespan::detail {

/// The definitions that specialise one of the library's kernel files. They depend on types and on
/// the device, never on a shape or a value, so that those compile nothing.
class macros {
 public:
  CLESPAN_OUT_OF_LINE macros() noexcept = default;
  CLESPAN_HOST_CONTROL macros(const macros&) = default;
  CLESPAN_HOST_CONTROL macros(macros&&) noexcept = default;
  CLESPAN_HOST_CONTROL macros& operator=(const macros&) = default;
  CLESPAN_HOST_CONTROL macros& operator=(macros&&) noexcept = default;
  CLESPAN_OUT_OF_LINE ~macros() = default;

  CLESPAN_HOST_CONTROL macros& set(std::string_view name, const text_piece& value) {
    append_text(lines_, {"#define ", name, " ", value, "\n"});
    return *this;
  }

  /// Defines `name` as the type, with `name_BYTES`, `name_IS_SIGNED` and `name_IS_REAL`.
  CLESPAN_HOST_CONTROL macros& type(std::string_view name, pixel_type type) {
    const pixel_facts& of = facts(type);
    append_text(lines_, {"#define ", name, " ", of.opencl_name, "\n#define ", name, "_BYTES ",
                         of.bytes, "\n#define ", name, "_IS_SIGNED ", of.is_signed, "\n#define ",
                         name, "_IS_REAL ", of.is_real, "\n"});
    needs_double_ = needs_double_ || type == pixel_type::float64;
    return *this;
  }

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

/// One call of a library operation: the stream that it runs on, and the checks, temporaries and
/// launches that all operations share. Kernels only ever see plain buffers; images and boxes are
/// copied in and out.
class operation {
 public:
  /// Runs on the stream of `anchor`: the output, or the first input if there is none.
  operation(std::string_view name, const array_ref& anchor) : name_(name), line_(anchor.home()) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] const stream& line() const { return line_; }
  [[nodiscard]] device_state& device() const { return device_of(line_); }
  [[nodiscard]] const kernel_tuning& tuning() const { return device().tuning; }

  /// `array` as a plain buffer. Throws argument_error if it is on another device.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref input(std::string_view argument_name,
                                                     const array_ref& array) const {
    if (array.memory && &array.memory->device() != &device()) {
      const device_state& other = array.memory->device();
      fail<argument_error>({name_, ": ", argument_name, " is on device ", other.index, " (",
                            other.info.name, "), but the operation runs on device ", device().index,
                            " (", device().info.name, ") or in another context; copy() it there"});
    }
    return array.is_plain() ? array : duplicate(line_, array, name_);
  }

  /// Lets `fill` write a plain buffer that overlaps none of `inputs`, and sees it into `dst`.
  CLESPAN_HOST_CONTROL void write(const array_ref& dst,
                                  std::initializer_list<const array_ref*> inputs,
                                  function_ref<void(const array_ref&)> fill) const {
    bool direct = dst.is_plain();
    for (const array_ref* src : inputs) direct = direct && !may_overlap(*src, dst);
    if (direct) {
      fill(dst);
      return;
    }
    const array_ref draft = temporary(dst.type, dst.extents);
    fill(draft);
    copy_pixels(line_, draft, dst, name_);
  }

  [[nodiscard]] array_ref temporary(pixel_type type, const dims& extents) const {
    return allocate(line_, type, extents, name_);
  }

  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref zeros(pixel_type type, std::size_t count) const {
    array_ref table = temporary(type, {count});
    fill_with_zeros(line_, table);
    return table;
  }

  /// Kernels keep coordinates in 32 bits, and only offsets in 64.
  [[nodiscard]] CLESPAN_HOST_CONTROL volume_extents volume_of(const array_ref& array) const {
    constexpr std::size_t longest = 2'000'000'000;
    const triple xyz = xyz_of(array.extents);
    if (xyz[0] > longest || xyz[1] > longest || xyz[2] > longest) {
      fail<shape_error>({name_, ": shape ", array.extents, " has an axis longer than ", longest});
    }
    return {static_cast<cl_int>(xyz[0]), static_cast<cl_int>(xyz[1]), static_cast<cl_int>(xyz[2])};
  }

  /// As an int4, x first, without the axes of length 1, along which no pixel has a neighbour.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::array<cl_int, 4> squeezed_volume_of(
      const array_ref& array) const {
    const volume_extents size = volume_of(array);
    std::array<cl_int, 4> extents{1, 1, 1, 1};
    std::size_t axis = 0;
    for (const cl_int extent : {size.width, size.height, size.depth}) {
      if (extent > 1) extents[axis++] = extent;
    }
    return extents;
  }

  /// The type for real arithmetic between two pixel types. Float cannot hold every 32-bit integer.
  [[nodiscard]] pixel_type working_real(pixel_type src, pixel_type dst) const {
    const bool wide_integer = !facts(dst).is_real && facts(dst).bytes >= 4;
    return wide_integer && device().info.supports_double ? pixel_type::float64
                                                         : real_type({src, dst});
  }

  /// Builds the files, in order, after the definitions and the common preamble.
  [[nodiscard]] CLESPAN_HOST_CONTROL compiled_program& build(
      std::initializer_list<const kernel_source*> files, const macros& definitions) const {
    return build(files, definitions, {}, [](program_text&) {});
  }

  /// As above, with what `generate` adds ahead of the files. `key` must determine that.
  [[nodiscard]] CLESPAN_HOST_CONTROL compiled_program& build(
      std::initializer_list<const kernel_source*> files, const macros& definitions, std::string key,
      function_ref<void(program_text&)> generate) const {
    device_state& owner = device();
    if (definitions.needs_double() && !owner.info.supports_double) {
      fail<unsupported_error>(
          {name_, ": ", owner.info.name, " has no double precision (cl_khr_fp64)"});
    }
    for (const kernel_source* file : files) append_text(key, {file->hash, " "});
    append_text(key, {definitions.lines()});
    return owner.programs.get(owner.context()(), key,
                              [&] { return text_of(files, definitions, generate); });
  }

  /// Queues `groups` work-groups of the device's size.
  CLESPAN_HOST_CONTROL void run(compiled_program& program, std::string_view kernel,
                                std::size_t groups, std::span<const argument> arguments) const {
    constexpr std::size_t most_groups = 0x7fffffff;
    if (groups > most_groups) fail<shape_error>({name_, ": the array is too large for its width"});
    const std::size_t group = tuning().group;
    launch(line_, program.kernel(kernel), {1, {groups * group, 1, 1}, {group, 1, 1}}, arguments);
  }

  CLESPAN_HOST_CONTROL void run(compiled_program& program, std::string_view kernel,
                                std::size_t groups,
                                std::initializer_list<argument> arguments) const {
    run(program, kernel, groups, std::span(arguments.begin(), arguments.size()));
  }

 private:
  [[nodiscard]] CLESPAN_HOST_CONTROL program_text
  text_of(std::initializer_list<const kernel_source*> files, const macros& definitions,
          function_ref<void(program_text&)> generate) const {
    macros tuned;
    tuned.set("GROUP", tuning().group).set("FOR_CPU", tuning().for_cpu);
    tuned.set("USES_DOUBLE", definitions.needs_double());
    tuned.set("STRICT_ATOMICS", device().info.platform == std::string_view("Oclgrind"));
    program_text whole{text({name_}),
                       text({definitions.lines(), tuned.lines(), kernels::common_cl.text()}),
                       text({"-w"})};
    generate(whole);
    for (const kernel_source* file : files) {
      append_text(whole.source, {"#line 1 \"", file->name, ".cl\"\n", file->text()});
    }
    return whole;
  }

  std::string_view name_;
  stream line_;
};

template <class Src, class Dst>
constexpr void require_same_rank() {
  static_assert(rank_of<Src> == rank_of<Dst>, "clespan: the arrays differ in rank");
}

template <class Array>
constexpr void require_spatial() {
  static_assert(rank_of<Array> <= 3, "clespan: spatial operations take arrays of 1 to 3 axes");
}

/// `src` as a plain buffer, after checking that `dst` has its shape.
CLESPAN_HOST_CONTROL inline array_ref input_shaped_like(const operation& op, const array_ref& src,
                                                        const array_ref& dst) {
  require_shape(op.name(), "dst", dst.extents, src.extents);
  return op.input("src", src);
}

/// As above, of typed arrays.
template <class Src, class Dst>
array_ref matching_input(const operation& op, const Src& src, const Dst& dst) {
  require_same_rank<Src, Dst>();
  return input_shaped_like(op, ref_of(src), ref_of(dst));
}

}  // namespace clespan::detail
