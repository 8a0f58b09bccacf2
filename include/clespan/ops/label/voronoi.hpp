#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void voronoi_labeling(const filter_call& call);
void masked_voronoi_labeling(const filter_call& call, const term& mask);
void voronoi_otsu_labeling(const filter_call& call, axis_values spot_sigma,
                           axis_values outline_sigma);
void eroded_otsu_labeling(const filter_call& call, int erosions, axis_values outline_sigma);
}  // namespace detail

/// Grows the connected sets of non-zero pixels over the whole image, as
/// extend_labeling_via_voronoi() does, and numbers the regions 1 to n in the order of their first
/// pixels. Throws shape_error if the shapes differ, and argument_error if `dst`'s type cannot hold
/// n.
CLESPAN_OPERATION(voronoi_labeling, (const Src& src), (), returns<std::uint32_t>,
                  detail::voronoi_labeling, src);

/// As voronoi_labeling(), along paths on which `mask` is not 0. Pixels outside the mask, and those
/// that no path reaches, are 0. A seed outside the mask does not count.
CLESPAN_OPERATION(masked_voronoi_labeling, (const Src& src, const readable_or_frames auto& mask),
                  (), returns<std::uint32_t>, detail::masked_voronoi_labeling, src,
                  of_rank_of<Src>(mask));

/// Splits bright objects that touch: masked_voronoi_labeling() within threshold_otsu() of a blur by
/// `outline_sigma`, from the maxima of a blur by `spot_sigma` that lie in that mask. A plateau is
/// one maximum, and a part of the mask that has none is one object. Throws as those two do.
CLESPAN_OPERATION(voronoi_otsu_labeling, (const Src& src),
                  (const per_axis<double, Src::rank()>& spot_sigma = 2,
                   const per_axis<double, Src::rank()>& outline_sigma = 2),
                  returns<std::uint32_t>, detail::voronoi_otsu_labeling, src, spot_sigma,
                  outline_sigma);

/// As voronoi_otsu_labeling(), but the seeds are what is left of the mask after some erosions by a
/// box of 3 pixels a side. Throws argument_error for a negative number of erosions.
CLESPAN_OPERATION(eroded_otsu_labeling, (const Src& src),
                  (whole<int> number_of_erosions = 5,
                   const per_axis<double, Src::rank()>& outline_sigma = 2),
                  returns<std::uint32_t>, detail::eroded_otsu_labeling, src, number_of_erosions,
                  outline_sigma);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/voronoi.ipp>
#endif
