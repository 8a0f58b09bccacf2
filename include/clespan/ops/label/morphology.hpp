#pragma once

#include <cstdint>

#include <clespan/ops/label/growth.hpp>
#include <clespan/ops/label/removal.hpp>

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

void morph_labels(const filter_call& call, label_morphology what, int radius,
                  const erode_labels_options& options);

}  // namespace detail

/// Takes `radius` layers off each object, on the side of other objects too but not at the image's
/// edge. The first two layers are the pixels with one of 4 or 6 neighbours outside the object; then
/// 8 or 26 alternate with those. The ids that are left become 1 to n, in order. Radius 0 copies.
/// Throws as dilate_labels() does.
template <readable Labels, writable Dst>
void erode_labels(const Labels& src, Dst&& dst, int radius = 1,
                  const erode_labels_options& options = {}) {
  detail::morph_labels(detail::begin_label_filter("erode_labels", src, dst),
                       detail::label_morphology::erode, radius, options);
}

/// As above, into new uint32 labels.
template <readable Labels>
[[nodiscard]] auto erode_labels(const Labels& src, int radius = 1,
                                const erode_labels_options& options = {}) {
  auto dst = detail::create_result<std::uint32_t>("erode_labels", src);
  clespan::erode_labels(src, dst, radius, options);
  return dst;
}

/// As erode_labels(), but only from the background, so that objects which touch stay in touch.
template <readable Labels, writable Dst>
void erode_connected_labels(const Labels& src, Dst&& dst, int radius = 1,
                            const removal_options& options = {}) {
  detail::morph_labels(detail::begin_label_filter("erode_connected_labels", src, dst),
                       detail::label_morphology::erode_connected, radius, {.ids = options.ids});
}

/// As above, into new uint32 labels.
template <readable Labels>
[[nodiscard]] auto erode_connected_labels(const Labels& src, int radius = 1,
                                          const removal_options& options = {}) {
  auto dst = detail::create_result<std::uint32_t>("erode_connected_labels", src);
  clespan::erode_connected_labels(src, dst, radius, options);
  return dst;
}

/// erode_labels(), then dilate_labels(): removes the thin parts of each object.
template <readable Labels, writable Dst>
void opening_labels(const Labels& src, Dst&& dst, int radius = 0,
                    const removal_options& options = {}) {
  detail::morph_labels(detail::begin_label_filter("opening_labels", src, dst),
                       detail::label_morphology::open, radius, {.ids = options.ids});
}

/// As above, into new uint32 labels.
template <readable Labels>
[[nodiscard]] auto opening_labels(const Labels& src, int radius = 0,
                                  const removal_options& options = {}) {
  auto dst = detail::create_result<std::uint32_t>("opening_labels", src);
  clespan::opening_labels(src, dst, radius, options);
  return dst;
}

/// dilate_labels(), then `radius` steps of erosion from the background, which alternate between 4
/// or 6 neighbours and 8 or 26: fills narrow gaps. The ids stay.
template <readable Labels, writable Dst>
void closing_labels(const Labels& src, Dst&& dst, int radius = 0) {
  detail::morph_labels(detail::begin_label_filter("closing_labels", src, dst),
                       detail::label_morphology::close, radius, {.ids = label_ids::keep});
}

/// As above, into new uint32 labels.
template <readable Labels>
[[nodiscard]] auto closing_labels(const Labels& src, int radius = 0) {
  auto dst = detail::create_result<std::uint32_t>("closing_labels", src);
  clespan::closing_labels(src, dst, radius);
  return dst;
}

/// opening_labels(), then extend_labeling_via_voronoi(), then 0 wherever `src` is: smooths the
/// borders between objects, and gives the pixels of those that vanish to the nearest.
template <readable Labels, writable Dst>
void smooth_labels(const Labels& src, Dst&& dst, int radius = 0,
                   const removal_options& options = {}) {
  detail::morph_labels(detail::begin_label_filter("smooth_labels", src, dst),
                       detail::label_morphology::smooth, radius, {.ids = options.ids});
}

/// As above, into new uint32 labels.
template <readable Labels>
[[nodiscard]] auto smooth_labels(const Labels& src, int radius = 0,
                                 const removal_options& options = {}) {
  auto dst = detail::create_result<std::uint32_t>("smooth_labels", src);
  clespan::smooth_labels(src, dst, radius, options);
  return dst;
}

/// erode_connected_labels(), then dilate_labels(): smooths the outlines of clumps.
template <readable Labels, writable Dst>
void smooth_connected_labels(const Labels& src, Dst&& dst, int radius = 0,
                             const removal_options& options = {}) {
  detail::morph_labels(detail::begin_label_filter("smooth_connected_labels", src, dst),
                       detail::label_morphology::smooth_connected, radius, {.ids = options.ids});
}

/// As above, into new uint32 labels.
template <readable Labels>
[[nodiscard]] auto smooth_connected_labels(const Labels& src, int radius = 0,
                                           const removal_options& options = {}) {
  auto dst = detail::create_result<std::uint32_t>("smooth_connected_labels", src);
  clespan::smooth_connected_labels(src, dst, radius, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/morphology.ipp>
#endif
