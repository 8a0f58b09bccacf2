#pragma once

// Grey morphology with a structuring_element, as scipy.ndimage defines it.

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/base/local_statistic.hpp>
#include <clespan/base/structuring_element.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
enum class residue : std::uint8_t { top_hat, bottom_hat, gradient, laplace };

void grayscale_by_element(const filter_call& call, morphology what, const element_data& element,
                          const filter_options& options);
void residue_by_element(const filter_call& call, residue what, const element_data& element,
                        const filter_options& options);
}  // namespace detail

/// The least of src(p + offset) - height over the members of `element`. NaN is skipped. The result
/// has the input's type; with heights it is rounded once, and saturates.
CLESPAN_FORMS(grayscale_erode, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::grayscale_by_element, src, morphology::erode,
              access::state(element), options);

/// The greatest of src(p - offset) + height: the element is mirrored, so a dot becomes its shape.
CLESPAN_FORMS(grayscale_dilate, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::grayscale_by_element, src, morphology::dilate,
              access::state(element), options);

/// grayscale_erode(), then grayscale_dilate(). Nothing saturates between them.
CLESPAN_FORMS(grayscale_opening, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::grayscale_by_element, src, morphology::open,
              access::state(element), options);

/// grayscale_dilate(), then grayscale_erode().
CLESPAN_FORMS(grayscale_closing, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<pixel_of<Src>>, detail::grayscale_by_element, src, morphology::close,
              access::state(element), options);

/// The image minus its grayscale_opening(). The result is real.
CLESPAN_FORMS(top_hat, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<real_for<Src>>, detail::residue_by_element, src, residue::top_hat,
              access::state(element), options);

/// The grayscale_closing() minus the image. The result is real.
CLESPAN_FORMS(bottom_hat, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const filter_options& options = {}),
              batched<real_for<Src>>, detail::residue_by_element, src, residue::bottom_hat,
              access::state(element), options);

/// grayscale_dilate() minus grayscale_erode(). The result is real.
CLESPAN_OPERATION(morphological_gradient, (const Src& src),
                  (const structuring_element<Src::rank()>& element,
                   const filter_options& options = {}),
                  batched<real_for<Src>>, detail::residue_by_element, src, residue::gradient,
                  access::state(element), options);

/// grayscale_dilate() plus grayscale_erode(), minus twice the image. The result is real.
CLESPAN_OPERATION(morphological_laplace, (const Src& src),
                  (const structuring_element<Src::rank()>& element,
                   const filter_options& options = {}),
                  batched<real_for<Src>>, detail::residue_by_element, src, residue::laplace,
                  access::state(element), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/grayscale_element.ipp>
#endif
