#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include <clespan/kernels/preamble.hpp>
#include <clespan/launch/group_fallback.hpp>
#include <clespan/launch/library_check.hpp>
#include <clespan/launch/operation.hpp>

namespace clespan::detail {

CLESPAN_DECL macros& macros::set(std::string_view name, const text_piece& value) {
  append_text(lines_, {"#define ", name, " ", value, "\n"});
  return *this;
}

CLESPAN_DECL macros& macros::type(std::string_view name, pixel_type type) {
  const pixel_facts& of = facts(type);
  append_text(lines_, {"#define ", name, " ", of.opencl_name, "\n#define ", name, "_BYTES ",
                       of.bytes, "\n#define ", name, "_IS_SIGNED ", of.is_signed, "\n#define ",
                       name, "_IS_REAL ", of.is_real, "\n"});
  needs_double_ = needs_double_ || type == pixel_type::float64;
  return *this;
}

CLESPAN_DECL operation::operation(std::string_view name, const array_ref& anchor,
                                  std::span<const array_ref> inputs)
    : name_(name), line_(anchor.home()), tuning_(&device().current_tuning()), inputs_(inputs) {}

CLESPAN_DECL array_ref operation::input(std::string_view argument_name,
                                        const array_ref& array) const {
  if (array.memory && &array.memory->device() != &device()) {
    const device_state& other = array.memory->device();
    fail<argument_error>({name_, ": ", argument_name, " is on device ", other.index, " (",
                          other.info.name, "), but the operation runs on device ", device().index,
                          " (", device().info.name, ") or in another context; copy() it there"});
  }
  return array.is_plain() ? array : duplicate(line_, array, name_);
}

CLESPAN_DECL void operation::write(const array_ref& dst, bool is_read,
                                   function_ref<void(const array_ref&)> fill) const {
  if (dst.is_plain() && !is_read) {
    fill(dst);
    return;
  }
  const array_ref draft = temporary(dst.type, dst.extents);
  fill(draft);
  copy_pixels(line_, draft, dst, name_);
}

CLESPAN_DECL array_ref operation::zeros(pixel_type type, std::size_t count) const {
  array_ref table = temporary(type, {count});
  fill_with_zeros(line_, table);
  return table;
}

CLESPAN_DECL volume_extents operation::volume_of(const array_ref& array) const {
  constexpr std::size_t longest = 2'000'000'000;
  const triple xyz = xyz_of(array.extents);
  if (xyz[0] > longest || xyz[1] > longest || xyz[2] > longest) {
    fail<shape_error>({name_, ": shape ", array.extents, " has an axis longer than ", longest});
  }
  return {static_cast<cl_int>(xyz[0]), static_cast<cl_int>(xyz[1]), static_cast<cl_int>(xyz[2])};
}

CLESPAN_DECL std::array<cl_int, 4> operation::squeezed_volume_of(const array_ref& array) const {
  const volume_extents size = volume_of(array);
  std::array<cl_int, 4> extents{1, 1, 1, 1};
  std::size_t axis = 0;
  for (const cl_int extent : {size.width, size.height, size.depth}) {
    if (extent > 1) extents[axis++] = extent;
  }
  return extents;
}

CLESPAN_DECL pixel_type operation::working_real(pixel_type src, pixel_type dst) const {
  const bool wide_integer = !facts(dst).is_real && facts(dst).bytes >= 4;
  return wide_integer && device().info.supports_double ? pixel_type::float64
                                                       : real_type({src, dst});
}

CLESPAN_DECL compiled_program& operation::build(std::initializer_list<const kernel_source*> files,
                                                const macros& definitions) const {
  return build(files, definitions, {}, [](program_text&) {});
}

CLESPAN_DECL compiled_program& operation::build(std::initializer_list<const kernel_source*> files,
                                                const macros& definitions, std::string key,
                                                function_ref<void(program_text&)> generate) const {
  device_state& owner = device();
  if (definitions.needs_double() && !owner.info.supports_double) {
    fail<unsupported_error>(
        {name_, ": ", owner.info.name, " has no double precision (cl_khr_fp64)"});
  }
  for (const kernel_source* file : files) append_text(key, {file->hash, " "});
  append_text(key, {tuning().group, " ", definitions.lines()});
  return owner.programs.get(owner.context()(), key,
                            [&] { return text_of(files, definitions, generate); });
}

CLESPAN_DECL void operation::run(compiled_program& program, std::string_view kernel, work size,
                                 std::span<const argument> arguments) const {
  constexpr std::size_t most_groups = 0x7fffffff;
  if (size.groups > most_groups)
    fail<shape_error>({name_, ": the array is too large for its width"});
  compiled_kernel& code = program.kernel(kernel);
#if CLESPAN_CHECK_KERNELS
  check_library_arguments(device(), program, kernel, arguments);
#endif
  const kernel_tuning& tuned = tuning();
  if (code.largest_group < tuned.group && tuned.group > 1) {
    device().limit_groups((std::max)(code.largest_group, std::size_t{1}));
    throw group_too_large(
        text({name_, ": ", device().info.name, " runs the kernel ", kernel, " only in groups of ",
              code.largest_group, " items, which clespan takes from now on. Do this again"}),
        CL_INVALID_WORK_GROUP_SIZE);
  }
  // A device with 32-bit addresses counts the items of a launch in 32 bits.
  std::uint64_t per_launch = UINT32_MAX / tuned.group;
  if (size.steps != 0) {
    const std::uint64_t in_turn = (std::max)(tuned.steps_per_launch / size.steps, std::uint64_t{1});
    per_launch = (std::min)(per_launch, tuned.compute_units * in_turn);
  }
  for (std::size_t first = 0; first < size.groups; first += per_launch) {
    if (first > 0) line_.flush();  // or the driver may join the launches again
    const std::size_t groups = (std::min)(per_launch, std::uint64_t{size.groups - first});
    launch(line_, code, {1, {groups * tuned.group, 1, 1}, {tuned.group, 1, 1}, {first, 0, 0}},
           arguments);
  }
}

CLESPAN_DECL void operation::run(compiled_program& program, std::string_view kernel, work size,
                                 std::initializer_list<argument> arguments) const {
  run(program, kernel, size, std::span(arguments.begin(), arguments.size()));
}

CLESPAN_DECL program_text operation::text_of(std::initializer_list<const kernel_source*> files,
                                             const macros& definitions,
                                             function_ref<void(program_text&)> generate) const {
  macros tuned;
  tuned.set("GROUP", tuning().group).set("FOR_CPU", tuning().for_cpu);
  tuned.set("USES_DOUBLE", definitions.needs_double());
  tuned.set("STRICT_ATOMICS", device().info.platform == std::string_view("Oclgrind"));
  // Only debug builds read the argument info; with the same options, all builds share the cache.
  program_text whole{text({name_}),
                     text({definitions.lines(), tuned.lines(), kernels::common_cl.text()}),
                     "-w -cl-kernel-arg-info"};
  generate(whole);
  for (const kernel_source* file : files) {
    append_text(whole.source, {"#line 1 \"", file->name, ".cl\"\n", file->text()});
  }
  return whole;
}

}  // namespace clespan::detail
