#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void relabel_sequential(call& call);
void combine_labels(call& call, const term& above);
void flag_existing_labels(call& call);
}  // namespace detail

/// Numbers the objects 1 to n in the order of their ids. Throws shape_error if the shapes differ,
/// and argument_error if a label is negative or above 2^32 - 1, or `dst`'s type cannot hold n.
CLESPAN_OPERATION(relabel_sequential, (const Src& src), (), returns<std::uint32_t>,
                  detail::relabel_sequential, as_labels(src));

/// The objects of both images; `src1` wins where they overlap. Those left of `src0` are numbered
/// from 1 on, and then those of `src1`, each in order of id. Throws as relabel_sequential() does.
CLESPAN_OPERATION(combine_labels, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<std::uint32_t>, detail::combine_labels, as_labels(src0),
                  as_labels(of_rank_of<Src>(src1)));

/// A vector with an entry for each id from 0 to the highest: 1 if it occurs, and else 0. Throws
/// argument_error if the highest id exceeds both 2^24 and the number of pixels.
CLESPAN_OPERATION(flag_existing_labels, (const Src& src), (), returns<std::uint8_t, 1>,
                  detail::flag_existing_labels, as_labels(src));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/relabel.ipp>
#endif
