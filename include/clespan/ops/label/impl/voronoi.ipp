#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/components.hpp>
#include <clespan/engines/front.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/label_index.hpp>
#include <clespan/engines/summaries.hpp>
#include <clespan/ops/label/impl/label_filter.hpp>
#include <clespan/ops/label/impl/outline.hpp>
#include <clespan/ops/label/voronoi.hpp>

namespace clespan::detail {

/// Numbers the objects of `labels`, whose ids go up to `highest`, in the order of their first
/// pixels.
CLESPAN_DECL void number_by_first_pixel(const operation& op, const array_ref& labels,
                                        cl_uint highest) {
  const array_ref numbers = label_index(op, labels, highest).numbers_by_first_pixel();
  store(op, formula(pixel_type::uint32, "b[a]", {labels, table_term(numbers)}), labels);
}

/// As above, for labels that lie within the uint8 `mask`.
CLESPAN_DECL void number_by_first_pixel(const operation& op, const array_ref& labels,
                                        cl_uint highest, const array_ref& mask) {
  if (labels.size() > std::size_t{1} << 31U) {
    number_by_first_pixel(op, labels, highest);
    return;
  }
  const std::size_t quads = op.tuning().label_packs_per_item;
  compiled_program& program = op.build({&kernels::masked_labels_cl}, macros().set("QUADS", quads));
  const std::size_t groups = divide_up(labels.size(), 4 * quads * op.tuning().group);
  const auto count = static_cast<cl_uint>(labels.size());
  const array_ref found = op.zeros(pixel_type::uint32, std::size_t{highest} + 1);
  op.run(program, "find_masked_firsts", groups, {reads(labels), reads(mask), count, writes(found)});
  const array_ref numbers =
      label_index(op, labels, highest)
          .numbers_by(stored(op, formula(pixel_type::int64, "a == 0 ? -1L : (long)~a", {found})));
  op.run(program, "renumber_masked", groups, {writes(labels), reads(mask), count, reads(numbers)});
}

/// Makes an object of each part of `mask` that growth has left empty. Takes and returns a number
/// that no label exceeds.
CLESPAN_DECL cl_uint label_unseeded(const operation& op, const array_ref& mask,
                                    const array_ref& labels, cl_uint highest) {
  const array_ref parts = op.temporary(pixel_type::uint32, labels.extents);
  const cl_uint count = count_components(
      op, stored(op, formula(pixel_type::uint8, "a != 0 && b == 0", {mask, labels})), parts,
      connectivity::box);
  if (count == 0) return highest;
  require_label_fits(op, std::uint64_t{highest} + count, pixel_type::uint32);
  store(op, formula(pixel_type::uint32, "b == 0 ? a : b + c", {labels, parts, highest}), labels);
  return highest + count;
}

/// The seeds that label_maxima() has written.
struct labelled_seeds {
  array_ref marks;  // not 0 where the labels are not
  cl_uint highest;  // no label exceeds it
};

/// Gives a label to each regional maximum of `heights` within the uint8 `mask`. See peaks.cl.
CLESPAN_DECL labelled_seeds label_maxima(const operation& op, const array_ref& heights,
                                         const array_ref& mask, const array_ref& labels) {
  const std::size_t block = op.tuning().list_block;
  compiled_program& program =
      op.build({&kernels::peaks_cl}, macros().type("SRC", heights.type).set("PEAK_BLOCK", block));
  const std::size_t groups = divide_up(heights.size(), 16 * block);
  const argument size = vector_argument(op.squeezed_volume_of(heights));
  const array_ref peaks = op.temporary(pixel_type::uint8, heights.extents);
  const array_ref has_plateaus = op.zeros(pixel_type::uint32, 1);
  op.run(program, "mark_peaks", groups,
         {reads(heights), reads(mask), size, writes(peaks), writes(has_plateaus)});
  const bool is_strict = download<cl_uint>(op.line(), has_plateaus)[0] == 0;
  const cl_uint highest = count_components(op, peaks, labels, connectivity::box);
  if (is_strict) return {peaks, highest};

  const array_ref shoulders = op.zeros(pixel_type::uint32, std::size_t{highest} + 1);
  op.run(program, "flag_shoulders", groups,
         {reads(heights), reads(mask), size, reads(peaks), reads(labels), writes(shoulders)});
  store(op, formula(pixel_type::uint32, "b[a] != 0 ? 0 : a", {labels, table_term(shoulders)}),
        labels);
  return {labels, highest};
}

CLESPAN_DECL void voronoi_labeling(const filter_call& call) {
  call.user->needs_whole_image();
  write_labels(call, [&](const array_ref& labels) {
    const cl_uint highest = count_components(call.op, call.src, labels, connectivity::box);
    grow_labels(call.op, labels, every_step);
    number_by_first_pixel(call.op, labels, highest);
  });
}

CLESPAN_DECL void masked_voronoi_labeling(const filter_call& call, const term& mask) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  const array_ref inside = call.input("mask", mask);
  write_labels(call, [&](const array_ref& labels) {
    const cl_uint highest = count_components(op, call.src, labels, connectivity::box);
    keep_within(op, inside, labels);
    grow_within(op, labels, inside, labels);
    number_by_first_pixel(op, labels, highest);
  });
}

CLESPAN_DECL void voronoi_otsu_labeling(const filter_call& call, axis_values spot_sigma,
                                        axis_values outline_sigma) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  for (const double sigma : spot_sigma) checked_sigma(op, sigma);
  const bool blurs_once = call.kept(spot_sigma) == call.kept(outline_sigma);
  array_ref blurred = blurred_source(call, outline_sigma);
  const array_ref mask = outline_mask(op, blurred);
  write_labels(call, [&](const array_ref& labels) {
    if (!blurs_once) {
      blurred = {};
      blurred = blurred_source(call, spot_sigma);
    }
    const labelled_seeds seeds = label_maxima(op, blurred, mask, labels);
    blurred = {};
    grow_within(op, seeds.marks, mask, labels);
    // With one blur, the top of each part of the mask is a seed.
    number_by_first_pixel(
        op, labels, blurs_once ? seeds.highest : label_unseeded(op, mask, labels, seeds.highest),
        mask);
  });
}

CLESPAN_DECL void eroded_otsu_labeling(const filter_call& call, int erosions,
                                       axis_values outline_sigma) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  const std::size_t steps = checked_steps(op, "number_of_erosions", erosions);
  const array_ref mask = outline_mask(op, blurred_source(call, outline_sigma));
  write_labels(call, [&](const array_ref& labels) {
    // Repeated 3 by 3 erosions are one by a wider box, and no box need be wider than the image.
    std::vector<double> radii;
    for (const std::size_t extent : mask.extents)
      radii.push_back(static_cast<double>((std::min)(steps, extent - 1)));
    const array_ref seeds = op.temporary(pixel_type::uint8, mask.extents);
    filter_statistic({op, mask, seeds}, local_statistic::minimum, radii, connectivity::box, {});
    const cl_uint highest = count_components(op, seeds, labels, connectivity::box);
    grow_within(op, seeds, mask, labels);
    number_by_first_pixel(op, labels, label_unseeded(op, mask, labels, highest), mask);
  });
}

}  // namespace clespan::detail
