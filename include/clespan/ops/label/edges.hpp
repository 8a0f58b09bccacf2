#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void mark_label_edges(const filter_call& call, bool keeps_labels);
}  // namespace detail

/// 1 for the pixels that share a face with another label, else 0: both sides of a boundary, the
/// background's too. The edge of the image is no boundary. Throws shape_error if the shapes differ.
CLESPAN_OPERATION(detect_label_edges, (const Src& src), (), returns<std::uint8_t>,
                  detail::mark_label_edges, as_labels(src), false);

/// The labels where detect_label_edges() is 1, and 0 elsewhere, in the labels' type. Throws
/// shape_error if the shapes differ, and argument_error if `dst`'s type cannot hold the labels.
CLESPAN_OPERATION(reduce_labels_to_label_edges, (const Src& src), (), returns<pixel_of<Src>>,
                  detail::mark_label_edges, as_labels(src), true);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/edges.ipp>
#endif
