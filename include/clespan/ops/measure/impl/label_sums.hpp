#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/engines/label_index.hpp>
#include <clespan/ops/measure/impl/label_record.hpp>

namespace clespan::detail {

/// How the kernels of kernels/measure cut an array into tiles.
struct measure_tiles {
  static constexpr std::size_t side = 32;
  static constexpr std::size_t strips = 8;

  static macros definitions() { return macros().set("TILE_SIDE", side).set("TILE_STRIPS", strips); }

  static std::size_t count(const dims& extents);
};

// These sum two plain buffers by label, into records that label_record_format reads.

/// A record for each label up to `highest`, which none may exceed. Nothing waits for the device.
array_ref sum_numbered(const operation& op, const array_ref& labels, std::size_t highest,
                       const array_ref& intensity, bool with_background);

/// A record for each rank, from `ranks`, which is index.ranks(), and a plain buffer of intensities.
array_ref sum_by_rank(const operation& op, const label_index& index, const array_ref& ranks,
                      const array_ref& intensity, bool with_background);

/// For any labels: the background's record, and then the others in any order, with gaps.
array_ref sum_labels(const operation& op, const array_ref& labels, const array_ref& intensity,
                     bool with_background);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/label_sums.ipp>
#endif
