#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/ops/label/voronoi.hpp>

namespace clespan::detail {

CLESPAN_DECL void fill_uncontested(const operation& op, const array_ref& mask,
                                   const array_ref& labels) {
  constexpr std::size_t block = 4096;
  const array_ref parts = op.temporary(pixel_type::uint32, mask.extents);
  label_components(op, mask, parts, connectivity::box);
  const std::size_t count = range_of(op, parts).greatest.as<std::uint32_t>();
  const array_ref extremes = op.zeros(pixel_type::uint32, 2 * (count + 1));
  op.run(op.build({&kernels::contests_cl}, macros().set("SURVEY_BLOCK", block)), "survey_parts",
         divide_up(labels.size(), block),
         {reads(labels), reads(parts), std::uint64_t{labels.size()}, writes(extremes)});
  store(op,
        formula(pixel_type::uint32, "c[2L * b] == ~c[2L * b + 1] ? c[2L * b] : a",
                {labels, parts, table_term(extremes)}),
        labels);
}

/// Grows `labels`, which are 0 outside `mask`, as far as it allows. `seeds` is nonzero where they
/// are, and may be cheaper to read.
CLESPAN_DECL void grow_within(const operation& op, const array_ref& seeds, const array_ref& mask,
                              const array_ref& labels) {
  // Only a winding mask takes longer. It is even, so that growth goes on with a box step.
  constexpr cl_uint usual_steps = 2048;
  if (advance_front(op, labels, pixel_states(seeds, mask), connectivity::box, usual_steps)) return;
  fill_uncontested(op, mask, labels);
  advance_front(op, labels, pixel_states(labels, mask), connectivity::box, every_step);
}

CLESPAN_DECL void label_voronoi(const filter_call& call) {
  write_labels(call, [&](const array_ref& labels) {
    label_components(call.op, call.src, labels, connectivity::box);
    grow_labels(call.op, labels, every_step);
  });
}

CLESPAN_DECL void label_masked_voronoi(const filter_call& call, const array_ref& mask) {
  const operation& op = call.op;
  require_shape(op.name(), "mask", mask.extents, call.src.extents);
  const array_ref inside = op.input("mask", mask);
  const auto fill = [&](const array_ref& labels) {
    label_components(op, call.src, labels, connectivity::box);
    keep_within(op, inside, labels);
    grow_within(op, labels, inside, labels);
  };
  write_labels(call, fill, inside);
}

/// Both are uint8 temporaries, and the seeds lie within the mask.
CLESPAN_DECL void grow_seeds(const filter_call& call, const array_ref& seeds,
                             const array_ref& mask) {
  write_labels({call.op, seeds, call.dst}, [&](const array_ref& labels) {
    label_components(call.op, seeds, labels, connectivity::box);
    grow_within(call.op, seeds, mask, labels);
  });
}

/// Blurs the source into `blurred`, which has the source's real type, and thresholds that.
CLESPAN_DECL array_ref outline_mask(const filter_call& call, const array_ref& blurred,
                                    std::span<const double> sigmas) {
  blur(call.op, call.src, blurred, sigmas);
  array_ref mask = call.op.temporary(pixel_type::uint8, blurred.extents);
  otsu_mask(call.op, blurred, mask);
  return mask;
}

/// The strict maxima of `src` among the pixels where `mask` is 1.
CLESPAN_DECL array_ref peaks_within(const operation& op, const array_ref& src,
                                    const array_ref& mask) {
  const std::size_t block = op.tuning().list_block;
  array_ref peaks = op.temporary(pixel_type::uint8, src.extents);
  op.run(op.build({&kernels::peaks_cl}, macros().type("SRC", src.type).set("PEAK_BLOCK", block)),
         "mark_peaks", divide_up(src.size(), 16 * block),
         {reads(src), reads(mask), vector_argument(op.squeezed_volume_of(src)), writes(peaks)});
  return peaks;
}

CLESPAN_DECL void label_voronoi_otsu(const filter_call& call, pixel_type real,
                                     std::span<const double> spot_sigmas,
                                     std::span<const double> outline_sigmas) {
  const operation& op = call.op;
  for (const double sigma : spot_sigmas) checked_sigma(op, sigma);
  array_ref blurred = op.temporary(real, call.src.extents);
  const array_ref mask = outline_mask(call, blurred, outline_sigmas);
  if (mask.size() == 0) return;
  if (!std::equal(spot_sigmas.begin(), spot_sigmas.end(), outline_sigmas.begin())) {
    blur(op, call.src, blurred, spot_sigmas);
  }
  const array_ref seeds = peaks_within(op, blurred, mask);
  blurred = {};
  grow_seeds(call, seeds, mask);
}

CLESPAN_DECL void label_eroded_otsu(const filter_call& call, pixel_type real, int erosions,
                                    std::span<const double> outline_sigmas) {
  const operation& op = call.op;
  const double radius = checked_steps(op, "number_of_erosions", erosions);
  const array_ref mask = outline_mask(call, op.temporary(real, call.src.extents), outline_sigmas);
  if (mask.size() == 0) return;
  // Repeated 3 by 3 erosions are one by a wider box, and no box need be wider than the image.
  std::array<double, 3> radii{};
  for (std::size_t axis = 0; axis < mask.extents.size(); ++axis) {
    radii[axis] = (std::min)(radius, static_cast<double>(mask.extents[axis] - 1));
  }
  const array_ref seeds = op.temporary(pixel_type::uint8, mask.extents);
  filter_statistic({op, mask, seeds}, local_statistic::minimum,
                   std::span(radii).first(mask.extents.size()), connectivity::box, {});
  grow_seeds(call, seeds, mask);
}

}  // namespace clespan::detail
