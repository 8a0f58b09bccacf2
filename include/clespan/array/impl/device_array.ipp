#pragma once

#include <cstddef>
#include <string>

#include <clespan/array/device_array.hpp>
#include <clespan/array/reach.hpp>
#include <clespan/array/storage.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string describe(const array_ref& array) {
  return text({name_of(array.type), array.is_image() ? " image" : " buffer", " of shape ",
               array.extents, array.memory ? " on " : "",
               array.memory ? array.memory->device().info.name.c_str() : ""});
}

CLESPAN_DECL array_ref clone(const array_ref& array, memory_type kind) {
  if (!array.memory) return array;
  array_ref twin = duplicate(array.home(), array, "clone", kind);
  if (reach_observer* observer = reach_observer::current())
    observer->stepped("clone", {&array, 1}, {&twin, 1}, {reach_kind::local});
  return twin;
}

CLESPAN_DECL void release(array_ref& array) {
  if (!array.memory) return;
  array.memory = make_storage(array.home());
  array.extents.assign(array.extents.size(), 0);
}

CLESPAN_DECL std::size_t capacity_of(const array_ref& array) noexcept {
  return array.memory ? array.memory->bytes() : 0;
}

CLESPAN_DECL void set_stream(array_ref& array, const stream& line) {
  if (capacity_of(array) == 0) {
    array.memory = make_storage(line);
    return;
  }
  const device owner = array.home().device();
  if (line.device() != owner) {
    fail<argument_error>({"set_stream: the array is on device ", owner.index(), " (", owner.name(),
                          "), but the stream is on device ", line.device().index(), " (",
                          line.device().name(), ") or in another context; copy() it there"});
  }
  array.memory->await_job();
  array.memory->set_home(line);
}

CLESPAN_DECL cl_mem hand_out(const array_ref& array) {
  if (!array.memory) return nullptr;
  note_leaving("native_handle", array);
  return array.memory->expose(array.home());
}

}  // namespace clespan::detail
