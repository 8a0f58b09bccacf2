#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/array/reach.hpp>
#include <clespan/launch/kernel_call.hpp>

namespace clespan::detail {

struct remainder_range {
  std::size_t first;
  std::size_t last;
};

/// Whether a kernel can take the array's own handle, which it cannot for a part of the memory.
CLESPAN_DECL bool is_whole(const array_ref& array) {
  return array.is_image() ? array.extents == array.memory->image_extents() : array.is_plain();
}

/// The least and greatest remainder that the offsets of an array's pixels can leave with `period`.
CLESPAN_DECL remainder_range remainders_of(const array_ref& array, std::size_t period) {
  const dims strides = strides_of(array);
  const std::size_t first = array.offset % period;
  std::size_t last = first;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    last += (array.extents[axis] - 1) * (strides[axis] % period);
  }
  if (last >= period) return {0, period - 1};
  return {first, last};
}

/// Whether two arrays may have a pixel in common. Boxes that lie side by side interleave in memory,
/// so their places within a row or plane are compared too.
CLESPAN_DECL bool may_share_pixels(const array_ref& a, const array_ref& b) {
  if (a.memory != b.memory) return may_overlap(a, b);
  const auto meet = [&](std::size_t period) {
    const remainder_range of_a = remainders_of(a, period);
    const remainder_range of_b = remainders_of(b, period);
    return of_a.first <= of_b.last && of_b.first <= of_a.last;
  };
  for (const std::size_t period : a.strides.empty() ? b.strides : a.strides) {
    if (!meet(period)) return false;
  }
  return meet((std::numeric_limits<std::size_t>::max)());  // the offsets themselves
}

CLESPAN_DECL kernel_call::kernel_call(user_kernel& kernel, std::span<const kernel_value> values)
    : kernel_(&kernel), values_(values), roles_(values.size(), array_role::input) {
  device_ = &choose_device();
  variant_ = &kernel.variant(*device_, dialect_arrays());
  require_count(variant_->parameters);
  for (std::size_t index = 0; index < values.size(); ++index) bind(index);
  require_local_memory();
  require_one_device();
}

CLESPAN_DECL void kernel_call::run(const dims& asked_range, const dims& asked_group) const {
  const std::size_t anchor = find_anchor();
  const dims range = asked_range.empty() ? default_range(anchor) : asked_range;
  if (dense_bytes(range, 1) == 0) return;
  const nd_range items{static_cast<cl_uint>(range.size()), xyz_of(range),
                       choose_group(range, asked_group)};
  const stream line = anchor < values_.size() ? values_[anchor].array.home()
                                              : access::make<stream>(device_->default_stream());
  const std::vector<array_ref> copies = stage(line);
  launch(line, *variant_->code, items, arguments(copies));
  for (std::size_t index = 0; index < values_.size(); ++index) {
    if (copies[index].memory && is_written(index)) {
      copy_pixels(line, copies[index], values_[index].array, kernel_->name());
    }
  }
}

CLESPAN_DECL placed_value kernel_call::placed(std::size_t index) const {
  return {kernel_->name(), index,
          kernel_->is_dialect() ? kernel_->dialect().parameters[index].name
                                : std::string_view(variant_->parameters[index].name),
          values_[index]};
}

CLESPAN_DECL device_state& kernel_call::choose_device() const {
  for (const kernel_value& value : values_) {
    if (value.array.memory) return value.array.memory->device();
  }
  return device_of(placement().stream());
}

CLESPAN_DECL void kernel_call::require_one_device() const {
  std::size_t first = values_.size();
  for (std::size_t index = 0; index < values_.size(); ++index) {
    if (!values_[index].array.memory) continue;
    first = (std::min)(first, index);
    const device_state& other = values_[index].array.memory->device();
    if (&other == device_) continue;
    placed(index).refuse({"is on device ", other.index, " (", other.info.name, "), but ",
                          placed(first).parameter_name, " is on device ", device_->index, " (",
                          device_->info.name, ") or in another context; copy() it there"});
  }
}

CLESPAN_DECL void kernel_call::require_local_memory() const {
  std::size_t bytes = variant_->own_local_bytes;
  for (const kernel_value& value : values_) {
    if (value.kind == value_kind::local_memory) bytes += local_bytes_of(value);
  }
  if (bytes > device_->info.local_memory_bytes) {
    fail<argument_error>({kernel_->name(), ": needs at least ", bytes,
                          " bytes of local memory, but ", device_->info.name, " has ",
                          device_->info.local_memory_bytes});
  }
}

// What the caller states overrules a guess from the source, but not a certain write.
CLESPAN_DECL void kernel_call::settle_role(std::size_t index, array_role in_source) {
  const kernel_value& value = values_[index];
  if (in_source == array_role::output && !value.is_writable) {
    placed(index).refuse({"is written by the kernel, but is const or marked as an input"});
  }
  roles_[index] = value.is_writable ? in_source : array_role::input;
  if (value.stated == stated_use::output) roles_[index] = array_role::output;
}

CLESPAN_DECL std::vector<dialect_array> kernel_call::dialect_arrays() {
  if (!kernel_->is_dialect()) return {};
  const std::vector<dialect_parameter>& parameters = kernel_->dialect().parameters;
  require_count(parameters);
  std::vector<dialect_array> arrays;
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const dialect_parameter& wanted = parameters[index];
    if (!wanted.is_array) continue;
    const placed_value given = placed(index);
    const array_ref& array = given.value.array;
    if (!is_array(index) || array.extents.size() > 3)
      given.refuse_kind({"an array of 1 to 3 axes"});
    constexpr std::size_t longest = (std::numeric_limits<cl_int>::max)();
    for (const std::size_t extent : array.extents) {
      if (extent <= longest) continue;
      given.refuse<shape_error>({"has shape ", array.extents, ", with an axis over ", longest});
    }
    if (given.value.float_positions && !array.is_image() && array.size() > 0) {
      given.refuse_kind({"an image to have float positions"});
    }
    const bool is_certain = wanted.role == array_role::output || !array.is_image();
    settle_role(index, is_certain ? wanted.role : array_role::input);
    if (array.is_image() && is_written(index) && wanted.is_read) {
      given.refuse_kind({"a buffer, since the kernel both reads and writes it"});
    }
    arrays.push_back({wanted.name, &array, is_written(index), given.value.float_positions});
  }
  return arrays;
}

// The places of arrays are held by a zero until it is known which of them need a copy.
CLESPAN_DECL void kernel_call::bind(std::size_t index) {
  const parameter& wanted = variant_->parameters[index];
  const placed_value given = placed(index);
  if (wanted.kind == parameter_kind::value) {
    bound_.push_back(bind_value(given, wanted));
    return;
  }
  if (wanted.kind == parameter_kind::local_pointer) {
    bound_.push_back(bind_local(given, wanted));
    return;
  }
  check_array(given, wanted);
  bound_.emplace_back(0);
  if (is_dialect_array(index)) return;
  if (given.value.float_positions) given.refuse({"has no POS_ macros to take float positions"});
  if (wanted.is_read_only) {
    if (given.value.stated == stated_use::output) {
      given.refuse({"is marked as an output, but the kernel can only read it"});
    }
  } else if (wanted.kind == parameter_kind::image) {
    settle_role(index, array_role::output);
  } else if (given.value.is_writable || given.value.stated == stated_use::input) {
    settle_role(index, array_role::possible_output);
  } else {
    given.refuse(
        {"is const, but the kernel may write it; declare the parameter as a pointer to "
         "const, or pass in(array)"});
  }
}

// The first array among those that are most surely outputs; past the end if there is no array.
CLESPAN_DECL std::size_t kernel_call::find_anchor() const {
  std::size_t anchor = values_.size();
  for (std::size_t index = 0; index < values_.size(); ++index) {
    if (values_[index].stated == stated_use::output) return index;
    if (is_array(index) && (anchor == values_.size() || roles_[index] > roles_[anchor])) {
      anchor = index;
    }
  }
  return anchor;
}

CLESPAN_DECL dims kernel_call::default_range(std::size_t anchor) const {
  if (anchor == values_.size() || !is_written(anchor)) {
    fail<argument_error>({kernel_->name(), ": no output gives it a range; give one with over()"});
  }
  const dims& range = values_[anchor].array.extents;
  for (std::size_t index = anchor + 1; index < values_.size(); ++index) {
    if (roles_[anchor] == array_role::possible_output && is_written(index) &&
        values_[index].array.extents != range) {
      placed(index).refuse<shape_error>(
          {"has shape ", values_[index].array.extents, " and ", placed(anchor).parameter_name,
           " has ", range, ", and either may be the output; mark it with out(), or use over()"});
    }
  }
  if (range.size() > 3) {
    placed(anchor).refuse<shape_error>(
        {"has shape ", range, ", but a range has 1 to 3 axes; give one with over()"});
  }
  if (const std::size_t lanes = variant_->parameters[anchor].components; lanes > 1) {
    placed(anchor).refuse<shape_error>({"has shape ", range,
                                        " in pixels, but the kernel sees vectors of ", lanes,
                                        "; give the range with over()"});
  }
  for (std::size_t axis = kernel_->axes_read(); axis < 3; ++axis) {
    if (xyz_of(range)[axis] <= 1) continue;
    placed(anchor).refuse<shape_error>({"has shape ", range,
                                        ", but the kernel never reads get_global_id(", axis,
                                        "); give the range with over()"});
  }
  return range;
}

CLESPAN_DECL triple kernel_call::choose_group(const dims& range, const dims& asked) const {
  const std::string& name = kernel_->name();
  const triple& required = variant_->required_group;
  if (asked.empty() && required[0] == 0) return {};
  const triple group = asked.empty() ? required : xyz_of(asked);
  const dims required_zyx{required[2], required[1], required[0]};
  const dims& shown = asked.empty() ? required_zyx : asked;
  if (required[0] != 0 && group != required) {
    fail<shape_error>(
        {name, ": requires work-groups of ", required_zyx, ", but was given ", asked});
  }
  if (!asked.empty() && asked.size() != range.size()) {
    fail<shape_error>(
        {name, ": work-groups of ", asked, " and the range ", range, " differ in rank"});
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (group[axis] == 0 || xyz_of(range)[axis] % group[axis] != 0) {
      fail<shape_error>({name, ": work-groups of ", shown, " do not divide the range ", range,
                         ", which is never rounded up"});
    }
  }
  // Some drivers report a cautious limit, even for a kernel that was compiled for its groups.
  if (required[0] == 0 && group[0] * group[1] * group[2] > variant_->group_limit) {
    fail<shape_error>({name, ": work-groups of ", shown, " exceed its limit of ",
                       variant_->group_limit, " work-items on ", device_->info.name});
  }
  return group;
}

// Whether the kernel would write, under another name, what it reads as this argument.
CLESPAN_DECL bool kernel_call::is_overwritten(std::size_t index) const {
  bool found = false;
  for (std::size_t other = 0; other < values_.size(); ++other) {
    if (other == index || !is_written(other) || values_[other].array.size() == 0 ||
        !may_share_pixels(values_[index].array, values_[other].array)) {
      continue;
    }
    if (is_written(index)) {
      placed(index).refuse({"overlaps ", placed(other).parameter_name,
                            ", and the kernel may write both; pass in(array) for an input"});
    }
    found = found || is_whole(values_[other].array);
  }
  return found;
}

// Stand-ins for parts of arrays and for overwritten inputs. Those of outputs start as copies too,
// since a kernel need not write every pixel.
CLESPAN_DECL std::vector<array_ref> kernel_call::stage(const stream& line) const {
  std::vector<array_ref> copies(values_.size());
  for (std::size_t index = 0; index < values_.size(); ++index) {
    if (!is_array(index)) continue;
    const array_ref& array = values_[index].array;
    if (array.size() == 0) placed(index).refuse<shape_error>({"is empty, but the range is not"});
    if (is_overwritten(index) || !is_whole(array)) {
      copies[index] = duplicate(line, array, kernel_->name(),
                                array.is_image() ? memory_type::image : memory_type::buffer);
    }
  }
  return copies;
}

CLESPAN_DECL std::vector<argument> kernel_call::arguments(
    const std::vector<array_ref>& copies) const {
  std::vector<argument> all;
  all.reserve(4 * values_.size());
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const array_ref& array = copies[index].memory ? copies[index] : values_[index].array;
    if (is_dialect_array(index) && !kernel_->dialect().needs_literal_extents) {
      for (const std::size_t extent : xyz_of(array.extents)) {
        all.emplace_back(static_cast<cl_int>(extent));
      }
    }
    const use how = is_written(index) ? use::write : use::read;
    all.push_back(is_array(index) ? argument::of_memory(array, how) : bound_[index]);
  }
  return all;
}

CLESPAN_DECL void kernel_call::note_reach(const std::optional<halo>& stated) const {
  reach_observer* const observer = reach_observer::current();
  if (observer == nullptr) return;
  std::vector<array_ref> inputs;
  std::vector<array_ref> outputs;
  std::size_t rank = 0;
  for (std::size_t index = 0; index < values_.size(); ++index) {
    if (!is_array(index)) continue;
    inputs.push_back(values_[index].array);  // it may read its outputs too
    if (is_written(index)) outputs.push_back(values_[index].array);
    rank = (std::max)(rank, values_[index].array.extents.size());
  }
  reach declared{stated ? reach_kind::local : reach_kind::kernel};
  if (stated && stated->rank() != 0 && stated->rank() != rank) {
    fail<shape_error>({kernel_->name(), ": its reach is for ", stated->rank(),
                       " axes, but its arrays have ", rank});
  }
  for (std::size_t axis = 0; stated && axis < rank; ++axis)
    declared.pixels.push_back((*stated)[axis]);
  observer->stepped(kernel_->name(), inputs, outputs, declared);
}

}  // namespace clespan::detail
