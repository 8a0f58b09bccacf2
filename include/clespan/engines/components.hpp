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

/// Labels the runs of a mask: its unbroken stretches of foreground within a row.
class run_labelling {
 public:
  /// `mask` is a plain buffer with at least one pixel. It is not read again afterwards.
  run_labelling(const operation& op, const array_ref& mask, pixel_type label_type);

  /// Each run's label. Throws argument_error if there are more than `label_type` holds.
  [[nodiscard]] array_ref name_runs(connectivity neighbors, pixel_type label_type) const;

  /// No label exceeds this. It is known without waiting for the device.
  [[nodiscard]] cl_uint most_objects() const { return run_count_; }

  void paint(const array_ref& names, const array_ref& dst) const;

 private:
  static constexpr std::size_t scan_block = 1024;

  static constexpr cl_uint most_runs = 4'294'000'000;  // whole blocks of them still fit 32 bits

  [[nodiscard]] compiled_program& build(pixel_type mask_type, pixel_type label_type) const;

  [[nodiscard]] array_ref words(std::size_t count) const;

  void scan(const array_ref& totals) const;

  [[nodiscard]] cl_uint total_of(const array_ref& totals) const;

  const operation* op_;
  volume_extents size_;
  std::uint64_t pixels_;
  std::size_t blocks_;
  std::size_t join_block_;
  std::size_t paint_block_;
  compiled_program* program_;
  array_ref bits_;
  array_ref runs_;
  array_ref run_totals_;
  cl_uint run_count_ = 0;
};

/// Numbers the connected parts of `mask`, a plain buffer, into any array of its shape. Returns
/// a number that no label exceeds.
cl_uint label_components(const operation& op, const array_ref& mask, const array_ref& dst,
                         connectivity neighbors);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/components.ipp>
#endif
