#pragma once

#include <cstdint>
#include <span>

#include <clespan/engines/components.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/summaries.hpp>
#include <clespan/engines/threshold.hpp>
#include <clespan/ops/label/growth.hpp>

namespace clespan {
namespace detail {

/// Fills each connected part of `mask` that holds just one label with it, as growth would.
void fill_uncontested(const operation& op, const array_ref& mask, const array_ref& labels);

void label_voronoi(const filter_call& call);

void label_masked_voronoi(const filter_call& call, const array_ref& mask);

void label_voronoi_otsu(const filter_call& call, pixel_type real,
                        std::span<const double> spot_sigmas,
                        std::span<const double> outline_sigmas);

void label_eroded_otsu(const filter_call& call, pixel_type real, int erosions,
                       std::span<const double> outline_sigmas);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/voronoi.ipp>
#endif
