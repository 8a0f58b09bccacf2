#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/label/ids.hpp>

namespace clespan {

/// The choices of erode_labels().
struct erode_labels_options {
  /// Whether each face-connected piece that is left gets a number of its own, whatever `ids` says.
  bool relabel = false;
  label_ids ids = label_ids::renumber;
};

namespace detail {

enum class label_morphology : std::uint8_t {
  erode,
  erode_connected,
  open,
  close,
  smooth,
  smooth_connected
};

void morph_labels(const filter_call& call, label_morphology what, int radius, label_ids ids,
                  bool numbers_pieces);

}  // namespace detail

/// Takes `radius` layers off each object, on the side of other objects too but not at the image's
/// edge. The first two layers are the pixels with one of 4 or 6 neighbours outside the object; then
/// 8 or 26 alternate with those. The ids that are left become 1 to n, in order. Radius 0 copies.
/// Throws as dilate_labels() does.
CLESPAN_OPERATION(erode_labels, (const Src& src),
                  (whole<int> radius = 1, const erode_labels_options& options = {}),
                  returns<std::uint32_t>, detail::morph_labels, as_labels(src),
                  label_morphology::erode, radius, options.ids, options.relabel);

/// As erode_labels(), but only from the background, so that objects which touch stay in touch.
CLESPAN_OPERATION(erode_connected_labels, (const Src& src),
                  (whole<int> radius = 1, const removal_options& options = {}),
                  returns<std::uint32_t>, detail::morph_labels, as_labels(src),
                  label_morphology::erode_connected, radius, options.ids, false);

/// erode_labels(), then dilate_labels(): removes the thin parts of each object.
CLESPAN_OPERATION(opening_labels, (const Src& src),
                  (whole<int> radius = 0, const removal_options& options = {}),
                  returns<std::uint32_t>, detail::morph_labels, as_labels(src),
                  label_morphology::open, radius, options.ids, false);

/// dilate_labels(), then `radius` steps of erosion from the background, which alternate between 4
/// or 6 neighbours and 8 or 26: fills narrow gaps. The ids stay.
CLESPAN_OPERATION(closing_labels, (const Src& src), (whole<int> radius = 0), returns<std::uint32_t>,
                  detail::morph_labels, as_labels(src), label_morphology::close, radius,
                  label_ids::keep, false);

/// opening_labels(), then extend_labeling_via_voronoi(), then 0 wherever `src` is: smooths the
/// borders between objects, and gives the pixels of those that vanish to the nearest.
CLESPAN_OPERATION(smooth_labels, (const Src& src),
                  (whole<int> radius = 0, const removal_options& options = {}),
                  returns<std::uint32_t>, detail::morph_labels, as_labels(src),
                  label_morphology::smooth, radius, options.ids, false);

/// erode_connected_labels(), then dilate_labels(): smooths the outlines of clumps.
CLESPAN_OPERATION(smooth_connected_labels, (const Src& src),
                  (whole<int> radius = 0, const removal_options& options = {}),
                  returns<std::uint32_t>, detail::morph_labels, as_labels(src),
                  label_morphology::smooth_connected, radius, options.ids, false);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/morphology.ipp>
#endif
