#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include <clespan/array/array_ref.hpp>
#include <clespan/array/storage.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref::array_ref(std::shared_ptr<storage> in, pixel_type of, dims sizes,
                                  std::size_t first, dims steps)
    : memory(std::move(in)),
      type(of),
      extents(std::move(sizes)),
      offset(first),
      strides(std::move(steps)) {}

CLESPAN_DECL array_ref::array_ref(const array_ref& other) = default;
CLESPAN_DECL array_ref::array_ref(array_ref&& other) noexcept = default;
CLESPAN_DECL array_ref& array_ref::operator=(const array_ref& other) = default;
CLESPAN_DECL array_ref& array_ref::operator=(array_ref&& other) noexcept = default;
CLESPAN_DECL array_ref::~array_ref() = default;

CLESPAN_DECL bool array_ref::is_image() const { return memory && memory->is_image(); }

CLESPAN_DECL bool array_ref::is_plain() const {
  return is_contiguous() && offset == 0 && !(memory && memory->is_write_only());
}

CLESPAN_DECL std::size_t array_ref::size() const noexcept {
  std::size_t count = memory ? 1 : 0;
  for (const std::size_t extent : extents) count *= extent;
  return count;
}

CLESPAN_DECL bool array_ref::is_contiguous() const noexcept {
  return !is_image() && strides.empty();
}

CLESPAN_DECL stream array_ref::home() const {
  return memory ? memory->home() : placement().stream();
}

CLESPAN_DECL dims dense_strides(const dims& extents) {
  dims strides(extents.size(), 1);
  for (std::size_t axis = extents.size(); axis > 1; --axis) {
    strides[axis - 2] = strides[axis - 1] * extents[axis - 1];
  }
  return strides;
}

CLESPAN_DECL dims strides_of(const array_ref& array) {
  return array.strides.empty() ? dense_strides(array.extents) : array.strides;
}

CLESPAN_DECL array_ref box_of(const array_ref& whole, const dims& origin, const dims& extents,
                              std::string_view operation) {
  array_ref box{whole.memory, whole.type, extents, whole.offset, strides_of(whole)};
  const dims dense = dense_strides(extents);
  bool contiguous = true;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (origin[axis] > whole.extents[axis] || extents[axis] > whole.extents[axis] - origin[axis]) {
      fail<shape_error>({operation, ": a box of shape ", extents, " at ", origin,
                         " reaches outside the array of shape ", whole.extents});
    }
    box.offset += origin[axis] * box.strides[axis];
    contiguous = contiguous && (extents[axis] == 1 || box.strides[axis] == dense[axis]);
  }
  if (contiguous) box.strides.clear();
  return box;
}

CLESPAN_DECL array_ref slice_of(const array_ref& whole, std::size_t axis, std::size_t index) {
  if (axis >= whole.extents.size() || index >= whole.extents[axis]) {
    fail<shape_error>(
        {"slice: an array of shape ", whole.extents, " has no index ", index, " on axis ", axis});
  }
  dims origin(whole.extents.size());
  dims extents = whole.extents;
  origin[axis] = index;
  extents[axis] = 1;
  array_ref slice = box_of(whole, origin, extents, "slice");
  const auto position = static_cast<std::ptrdiff_t>(axis);
  slice.extents.erase(slice.extents.begin() + position);
  if (!slice.strides.empty()) slice.strides.erase(slice.strides.begin() + position);
  return slice;
}

CLESPAN_DECL array_ref reshape_of(const array_ref& whole, const dims& extents) {
  if (!whole.is_contiguous()) {
    fail<shape_error>(
        {"reshape: the pixels of an image or of a box with gaps are not contiguous; "
         "copy() them first"});
  }
  if (dense_bytes(extents, 1) != whole.size()) {
    fail<shape_error>({"reshape: shape ", extents, " has not the ", whole.size(),
                       " pixels of shape ", whole.extents});
  }
  return {whole.memory, whole.type, extents, whole.offset};
}

CLESPAN_DECL void require_shape(std::string_view operation, std::string_view name,
                                const dims& extents, const dims& expected) {
  if (extents != expected) {
    fail<shape_error>(
        {operation, ": ", name, " has shape ", extents, ", but must have ", expected});
  }
}

CLESPAN_DECL bool may_overlap(const array_ref& a, const array_ref& b) {
  if (!a.memory || !b.memory) return false;
  if (a.memory == b.memory) return true;
  if (!a.memory->borrowed() && !b.memory->borrowed()) return false;
  const auto root_of = [](cl_mem handle) {
    if (handle == nullptr) return handle;
    auto* parent =
        query<cl_mem>(clGetMemObjectInfo, handle, cl_mem_info{CL_MEM_ASSOCIATED_MEMOBJECT});
    return parent != nullptr ? parent : handle;
  };
  return root_of(a.memory->handle()) == root_of(b.memory->handle());
}

}  // namespace clespan::detail
