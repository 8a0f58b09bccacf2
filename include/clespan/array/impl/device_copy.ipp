#pragma once

#include <cstddef>
#include <string_view>

#include <clespan/array/device_copy.hpp>
#include <clespan/array/reach.hpp>
#include <clespan/array/storage.hpp>
#include <clespan/runtime/submit.hpp>

namespace clespan::detail {

/// Where a box lies in its image, x first.
struct image_box {
  triple origin{};
  triple region{};
};

/// A box with gaps as runs of bytes: `counts[k]` steps of `pitches[k]` bytes, the fastest first.
struct byte_runs {
  std::size_t run = 0;
  dims counts;
  dims pitches;
};

CLESPAN_DECL image_box image_box_of(const array_ref& box) {
  const triple whole = xyz_of(box.memory->image_extents());
  const dims strides = strides_of(box);
  std::size_t first = box.offset;
  std::size_t last = first;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    last += (box.extents[axis] - 1) * strides[axis];
  }
  image_box place;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    place.origin[axis] = first % whole[axis];
    place.region[axis] = (last % whole[axis]) - place.origin[axis] + 1;
    first /= whole[axis];
    last /= whole[axis];
  }
  return place;
}

CLESPAN_DECL byte_runs byte_runs_of(const array_ref& box) {
  byte_runs runs{box.pixel_bytes(), {}, {}};
  for (std::size_t axis = box.extents.size(); axis-- > 0;) {
    const std::size_t pitch = box.strides[axis] * box.pixel_bytes();
    if (box.extents[axis] == 1) continue;
    if (runs.counts.empty() && pitch == runs.run) {
      runs.run *= box.extents[axis];
    } else {
      runs.counts.push_back(box.extents[axis]);
      runs.pitches.push_back(pitch);
    }
  }
  return runs;
}

/// Copies between a box with gaps and contiguous pixels, up to three axes at a time.
CLESPAN_DECL void copy_runs(const stream& line, const array_ref& box, const array_ref& packed,
                            bool into_box) {
  const byte_runs runs = byte_runs_of(box);
  const bool planes = runs.counts.size() > 1;
  const triple region{runs.run, runs.counts[0], planes ? runs.counts[1] : 1};
  const std::size_t part_bytes = region[0] * region[1] * region[2];
  const std::size_t row_pitch = runs.pitches[0];
  const std::size_t plane_pitch = planes ? runs.pitches[1] : 0;
  for (std::size_t part = 0; part < box.bytes() / part_bytes; ++part) {
    std::size_t start = box.offset * box.pixel_bytes();
    for (std::size_t axis = 2, rest = part; axis < runs.counts.size(); ++axis) {
      start += rest % runs.counts[axis] * runs.pitches[axis];
      rest /= runs.counts[axis];
    }
    const triple in_box{start % row_pitch, start / row_pitch, 0};
    const triple in_packed{(packed.offset * packed.pixel_bytes()) + (part * part_bytes), 0, 0};
    cl_mem gapped = box.memory->handle();
    cl_mem dense = packed.memory->handle();
    submit(line, {"copy", command_kind::copy, part_bytes}, [&](auto queue, cl_event* event) {
      return into_box ? clEnqueueCopyBufferRect(queue, dense, gapped, in_packed.data(),
                                                in_box.data(), region.data(), 0, 0, row_pitch,
                                                plane_pitch, 0, nullptr, event)
                      : clEnqueueCopyBufferRect(queue, gapped, dense, in_box.data(),
                                                in_packed.data(), region.data(), row_pitch,
                                                plane_pitch, 0, 0, 0, nullptr, event);
    });
  }
}

/// One of the two must be contiguous, and they must not overlap.
CLESPAN_DECL void copy_directly(const stream& line, const array_ref& src, const array_ref& dst) {
  cl_mem from = src.memory->acquire(line, use::read);
  cl_mem to = dst.memory->acquire(line, use::write);
  if (!src.is_image() && !dst.is_image() && src.is_contiguous() != dst.is_contiguous()) {
    const bool into_box = src.is_contiguous();
    copy_runs(line, into_box ? dst : src, into_box ? src : dst, into_box);
    return;
  }
  const std::size_t src_start = src.offset * src.pixel_bytes();
  const std::size_t dst_start = dst.offset * dst.pixel_bytes();
  submit(line, {"copy", command_kind::copy, src.bytes()}, [&](auto queue, cl_event* event) {
    if (src.is_image()) {
      const image_box box = image_box_of(src);
      return clEnqueueCopyImageToBuffer(queue, from, to, box.origin.data(), box.region.data(),
                                        dst_start, 0, nullptr, event);
    }
    if (dst.is_image()) {
      const image_box box = image_box_of(dst);
      return clEnqueueCopyBufferToImage(queue, from, to, src_start, box.origin.data(),
                                        box.region.data(), 0, nullptr, event);
    }
    return clEnqueueCopyBuffer(queue, from, to, src_start, dst_start, src.bytes(), 0, nullptr,
                               event);
  });
}

CLESPAN_DECL void copy_pixels(const stream& line, const array_ref& src, const array_ref& dst,
                              std::string_view purpose) {
  if (src.size() == 0) return;
  if ((src.is_contiguous() || dst.is_contiguous()) && !may_overlap(src, dst)) {
    copy_directly(line, src, dst);
    return;
  }
  const array_ref between = allocate(line, src.type, src.extents, purpose);
  copy_directly(line, src, between);
  copy_directly(line, between, dst);
}

CLESPAN_DECL array_ref duplicate(const stream& line, const array_ref& src, std::string_view purpose,
                                 memory_type kind) {
  array_ref twin = allocate(line, src.type, src.extents, purpose, kind);
  copy_pixels(line, src, twin, purpose);
  return twin;
}

CLESPAN_DECL void reserve(array_ref& array, std::size_t bytes) {
  if (bytes <= (array.memory ? array.memory->bytes() : 0)) return;
  const stream line = array.home();
  array_ref larger = allocate(line, pixel_type::uint8, {bytes}, "reserve");
  larger.type = array.type;
  larger.extents = array.extents;
  copy_pixels(line, array, larger, "reserve");
  if (reach_observer* observer = reach_observer::current())
    observer->stepped("reserve", {&array, 1}, {&larger, 1}, {reach_kind::local});
  array = larger;
}

CLESPAN_DECL void fill_with_zeros(const stream& line, const array_ref& array) {
  if (array.size() == 0) return;
  cl_mem handle = array.memory->acquire(line, use::write);
  const cl_ulong zero = 0;
  submit(line, {"fill", command_kind::copy, array.bytes()}, [&](auto queue, cl_event* event) {
    return clEnqueueFillBuffer(queue, handle, &zero, array.pixel_bytes(), 0, array.bytes(), 0,
                               nullptr, event);
  });
}

}  // namespace clespan::detail
