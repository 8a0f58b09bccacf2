#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <clespan/engines/border.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/label.hpp>

namespace clespan::detail {

/// The count up to which a pixel type holds every label.
constexpr std::uint64_t most_labels(pixel_type type) {
  const pixel_facts& of = facts(type);
  if (type == pixel_type::float32) return std::uint64_t{1} << 24U;
  if (of.bytes == 8) return (std::numeric_limits<std::uint64_t>::max)();
  return (std::uint64_t{1} << ((8 * of.bytes) - (of.is_signed ? 1 : 0))) - 1;
}

/// Numbers the connected parts of `mask`, a plain buffer, into any array of its shape, and leaves
/// notes with that. Several `frames` are the planes of a volume, and each starts at 1. The host
/// does not wait for 32-bit integer labels of fewer than 2^32 pixels. Throws argument_error if
/// `dst` cannot hold the labels.
void label_components(const operation& op, const array_ref& mask, const array_ref& dst,
                      connectivity neighbors, std::size_t frames = 1);

/// As above, but neighbours join only if they are equal. They lie apart along at most `axes` axes.
/// The `background` need not be a value of the type.
void label_equal_values(const operation& op, const array_ref& values, double background,
                        const array_ref& dst, cl_int axes, std::size_t frames = 1);

/// As label_components(), and waits for the number of objects.
cl_uint count_components(const operation& op, const array_ref& mask, const array_ref& dst,
                         connectivity neighbors);

/// The labels of frames as one series of uint32, given `objects_before` as pixel_notes has it.
array_ref joined_labels(const operation& op, const array_ref& labels,
                        const array_ref& objects_before);

/// The entries of `objects_before` for the frames, in a shape that broadcasts to `labels`.
array_ref objects_before_each_frame(const array_ref& labels, const array_ref& objects_before);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/components.ipp>
#endif
