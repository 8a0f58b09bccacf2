#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/filter/summaries.hpp>
#include <clespan/ops/label/components.hpp>
#include <clespan/ops/label/growth.hpp>
#include <clespan/ops/threshold/otsu.hpp>

namespace clespan {
namespace detail {

/// Fills each connected part of `mask` that holds just one label with it, as growth would.
CLESPAN_HOST_CONTROL inline void fill_uncontested(const operation& op, const array_ref& mask,
                                                  const array_ref& labels) {
  constexpr std::size_t block = 4096;
  const array_ref parts = op.temporary(pixel_type::uint32, mask.extents);
  label_components(op, mask, parts, connectivity::box);
  const std::size_t count = range_of<std::uint32_t>(op, parts).greatest;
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
CLESPAN_HOST_CONTROL inline void grow_within(const operation& op, const array_ref& seeds,
                                             const array_ref& mask, const array_ref& labels) {
  // Only a winding mask takes longer. It is even, so that growth goes on with a box step.
  constexpr cl_uint usual_steps = 2048;
  if (advance_front(op, labels, pixel_states(seeds, mask), connectivity::box, usual_steps)) return;
  fill_uncontested(op, mask, labels);
  advance_front(op, labels, pixel_states(labels, mask), connectivity::box, every_step);
}

CLESPAN_HOST_CONTROL inline void label_voronoi(const filter_call& call) {
  write_labels(call, [&](const array_ref& labels) {
    label_components(call.op, call.src, labels, connectivity::box);
    grow_labels(call.op, labels, every_step);
  });
}

CLESPAN_HOST_CONTROL inline void label_masked_voronoi(const filter_call& call,
                                                      const array_ref& mask) {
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
CLESPAN_HOST_CONTROL inline void grow_seeds(const filter_call& call, const array_ref& seeds,
                                            const array_ref& mask) {
  write_labels({call.op, seeds, call.dst}, [&](const array_ref& labels) {
    label_components(call.op, seeds, labels, connectivity::box);
    grow_within(call.op, seeds, mask, labels);
  });
}

/// Blurs the source into `blurred`, which has the source's real type, and thresholds that.
CLESPAN_HOST_CONTROL inline array_ref outline_mask(const filter_call& call,
                                                   const array_ref& blurred,
                                                   std::span<const double> sigmas) {
  gaussian_blur(call.op, call.src, blurred, sigmas);
  array_ref mask = call.op.temporary(pixel_type::uint8, blurred.extents);
  if (blurred.type == pixel_type::float64) {
    threshold_otsu<double>(call.op, blurred, mask);
  } else {
    threshold_otsu<float>(call.op, blurred, mask);
  }
  return mask;
}

/// The strict maxima of `src` among the pixels where `mask` is 1.
CLESPAN_HOST_CONTROL inline array_ref peaks_within(const operation& op, const array_ref& src,
                                                   const array_ref& mask) {
  const std::size_t block = op.tuning().for_cpu ? 4096 : op.tuning().group;
  array_ref peaks = op.temporary(pixel_type::uint8, src.extents);
  op.run(op.build({&kernels::peaks_cl}, macros().type("SRC", src.type).set("PEAK_BLOCK", block)),
         "mark_peaks", divide_up(src.size(), 16 * block),
         {reads(src), reads(mask), vector_argument(op.squeezed_volume_of(src)), writes(peaks)});
  return peaks;
}

CLESPAN_HOST_CONTROL inline void label_voronoi_otsu(const filter_call& call, pixel_type real,
                                                    std::span<const double> spot_sigmas,
                                                    std::span<const double> outline_sigmas) {
  const operation& op = call.op;
  for (const double sigma : spot_sigmas) checked_sigma(op, sigma);
  array_ref blurred = op.temporary(real, call.src.extents);
  const array_ref mask = outline_mask(call, blurred, outline_sigmas);
  if (mask.size() == 0) return;
  if (!std::equal(spot_sigmas.begin(), spot_sigmas.end(), outline_sigmas.begin())) {
    gaussian_blur(op, call.src, blurred, spot_sigmas);
  }
  const array_ref seeds = peaks_within(op, blurred, mask);
  blurred = {};
  grow_seeds(call, seeds, mask);
}

CLESPAN_HOST_CONTROL inline void label_eroded_otsu(const filter_call& call, pixel_type real,
                                                   int erosions,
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

}  // namespace detail

/// Numbers the seeds as connected_component_labeling() does, and grows them over the whole image as
/// extend_labeling_via_voronoi() does. Throws shape_error if the shapes differ, and argument_error
/// if `dst`'s type cannot hold the labels.
template <readable Src, writable Dst>
void voronoi_labeling(const Src& src, Dst&& dst) {
  detail::label_voronoi(detail::begin_filter("voronoi_labeling", src, dst));
}

/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto voronoi_labeling(const Src& src) {
  auto dst = detail::create_result<std::uint32_t>("voronoi_labeling", src);
  clespan::voronoi_labeling(src, dst);
  return dst;
}

/// As voronoi_labeling(), along paths on which `mask` is not 0. Pixels outside the mask, and those
/// that no path reaches, are 0. A seed outside the mask has its number, but no pixel.
template <readable Src, readable Mask, writable Dst>
void masked_voronoi_labeling(const Src& src, const Mask& mask, Dst&& dst) {
  detail::require_same_rank<Src, Mask>();
  detail::label_masked_voronoi(detail::begin_filter("masked_voronoi_labeling", src, dst),
                               detail::ref_of(mask));
}

/// As above, into new uint32 labels.
template <readable Src, readable Mask>
[[nodiscard]] auto masked_voronoi_labeling(const Src& src, const Mask& mask) {
  auto dst = detail::create_result<std::uint32_t>("masked_voronoi_labeling", src);
  clespan::masked_voronoi_labeling(src, mask, dst);
  return dst;
}

/// Splits bright objects that touch: masked_voronoi_labeling() within threshold_otsu() of a blur by
/// `outline_sigma`, from the detect_maxima() of a blur by `spot_sigma` that lie in that mask. An
/// object whose top stays flat after the blur has no maximum, and vanishes. Throws as they do.
template <readable Src, writable Dst>
void voronoi_otsu_labeling(const Src& src, Dst&& dst,
                           const per_axis<double, Src::rank()>& spot_sigma = 2,
                           const per_axis<double, Src::rank()>& outline_sigma = 2) {
  detail::label_voronoi_otsu(detail::begin_filter("voronoi_otsu_labeling", src, dst),
                             pixel_type_of<detail::real_for<Src>>, spot_sigma.values(),
                             outline_sigma.values());
}

/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto voronoi_otsu_labeling(const Src& src,
                                         const per_axis<double, Src::rank()>& spot_sigma = 2,
                                         const per_axis<double, Src::rank()>& outline_sigma = 2) {
  auto dst = detail::create_result<std::uint32_t>("voronoi_otsu_labeling", src);
  clespan::voronoi_otsu_labeling(src, dst, spot_sigma, outline_sigma);
  return dst;
}

/// As voronoi_otsu_labeling(), but the seeds are what is left of the mask after some erosions by a
/// box of 3 pixels a side. Throws argument_error for a negative number of erosions.
template <readable Src, writable Dst>
void eroded_otsu_labeling(const Src& src, Dst&& dst, int number_of_erosions = 5,
                          const per_axis<double, Src::rank()>& outline_sigma = 2) {
  detail::label_eroded_otsu(detail::begin_filter("eroded_otsu_labeling", src, dst),
                            pixel_type_of<detail::real_for<Src>>, number_of_erosions,
                            outline_sigma.values());
}

/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto eroded_otsu_labeling(const Src& src, int number_of_erosions = 5,
                                        const per_axis<double, Src::rank()>& outline_sigma = 2) {
  auto dst = detail::create_result<std::uint32_t>("eroded_otsu_labeling", src);
  clespan::eroded_otsu_labeling(src, dst, number_of_erosions, outline_sigma);
  return dst;
}

}  // namespace clespan
