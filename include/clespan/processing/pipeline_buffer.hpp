#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/array/device_copy.hpp>

namespace clespan {

/// What a pipeline's kernels may do with a buffer. The host can push and pull any.
enum class buffer_access : std::uint8_t { read_write, read_only, write_only };

/// Names a buffer, with its static types, in every pipeline of a plan and in their clones.
template <pixel T, std::size_t Rank, buffer_access Access = buffer_access::read_write>
class buffer_key {
 public:
  /// A pipeline checks the types against the buffer of this name whenever the key is used.
  explicit buffer_key(std::string_view name) : name_(name) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

 private:
  std::string name_;
};

/// The key of a buffer that kernels only read.
template <pixel T, std::size_t Rank>
using input_key = buffer_key<T, Rank, buffer_access::read_only>;
/// The key of a buffer that kernels only write.
template <pixel T, std::size_t Rank>
using output_key = buffer_key<T, Rank, buffer_access::write_only>;

namespace detail {

struct pipeline_buffer {
  std::string name;
  buffer_access access = buffer_access::read_write;
  memory_type kind = memory_type::buffer;
  array_ref array;    // in a plan, without memory unless it is lent
  bool lent = false;  // someone else's input: never written, and shared with clones

  [[nodiscard]] std::size_t bytes() const {
    return dense_bytes(array.extents, array.pixel_bytes());
  }
  [[nodiscard]] std::string purpose() const { return text({"pipeline: buffer '", name, "'"}); }
};

using pipeline_buffers = std::vector<pipeline_buffer>;

std::string describe(buffer_access access, pixel_type type, std::size_t rank);

constexpr std::size_t saturating_sum(std::size_t a, std::size_t b) {
  return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

/// Throws unless the device could allocate all the buffers now, and `spare_bytes` more.
void require_fit(const device_state& owner, const pipeline_buffers& buffers,
                 std::size_t spare_bytes);

void require_on(const device_state& owner, const array_ref& array, const pipeline_buffer& buffer);

/// Memory of its own on `line` for each buffer that is not lent: a copy of what it has, or zeros.
/// Drivers put allocation off until the first use, so each is written, and waited for, here.
pipeline_buffers allocate_all(const stream& line, pipeline_buffers buffers);

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/processing/impl/pipeline_buffer.ipp>
#endif
