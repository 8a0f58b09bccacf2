#pragma once

// Binary morphology with a flat structuring_element, as scipy.ndimage defines it.

#include <atomic>
#include <cstdint>
#include <limits>
#include <optional>

#include <clespan/base/local_statistic.hpp>
#include <clespan/base/progress.hpp>
#include <clespan/base/structuring_element.hpp>
#include <clespan/expr/optional_input.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// As a number of iterations: until nothing changes.
inline constexpr int until_stable = (std::numeric_limits<int>::max)();

/// The choices of binary morphology with a structuring_element.
struct binary_options {
  /// How often each erosion and each dilation is done: at least once, or until_stable.
  whole<int> iterations = 1;
  /// If given, a step changes only the pixels at which this is nonzero.
  optional_input<any_rank> mask{};
  /// What lies beyond the edge; scipy's default is false. Unless given, the outside is left out, so
  /// that the edge neither erodes nor dilates.
  std::optional<bool> border_value{};
  progress_callback progress{};
  const std::atomic<bool>* cancel = nullptr;
};

/// The choices of binary_propagation().
struct propagation_options {
  bool border_value = false;  ///< Whether all that lies beyond the edge is a seed.
  progress_callback progress{};
  const std::atomic<bool>* cancel = nullptr;
};

/// The choices of binary_fill_holes() with a structuring_element.
struct fill_holes_options {
  progress_callback progress{};
  const std::atomic<bool>* cancel = nullptr;
};

namespace detail {
void binary_by_element(const filter_call& call, morphology what, const element_data& element,
                       const term& mask, const binary_options& options);
void propagate_by_element(const filter_call& call, const term& mask, const element_data& element,
                          const propagation_options& options);
void fill_holes_by_element(const filter_call& call, const element_data& element,
                           const fill_holes_options& options);
void hit_or_miss(const filter_call& call, const element_data& hit, const element_data& miss);
}  // namespace detail

/// 1 where src(p + offset) is nonzero for all members of `element`. Throws shape_error for a mask
/// of another shape, and argument_error if until_stable meets a mask that cycles for ever, as one
/// can under an element without its centre.
CLESPAN_FORMS(binary_erode, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const binary_options& options = {}),
              batched<std::uint8_t>, detail::binary_by_element, src, morphology::erode,
              access::state(element), access::state(options.mask), options);

/// 1 where src(p - offset) is nonzero for any member: a dot becomes the element's shape.
CLESPAN_FORMS(binary_dilate, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const binary_options& options = {}),
              batched<std::uint8_t>, detail::binary_by_element, src, morphology::dilate,
              access::state(element), access::state(options.mask), options);

/// All iterations of binary_erode(), then all of binary_dilate().
CLESPAN_FORMS(binary_opening, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const binary_options& options = {}),
              batched<std::uint8_t>, detail::binary_by_element, src, morphology::open,
              access::state(element), access::state(options.mask), options);

/// All iterations of binary_dilate(), then all of binary_erode().
CLESPAN_FORMS(binary_closing, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element, const binary_options& options = {}),
              batched<std::uint8_t>, detail::binary_by_element, src, morphology::close,
              access::state(element), access::state(options.mask), options);

/// Dilates `seed` within `mask` until nothing changes. Seeds outside the mask stay, and spread.
CLESPAN_OPERATION(
    binary_propagation, (const Src& seed, const readable_or_frames auto& mask),
    (const structuring_element<Src::rank()>& element = generate_binary_structure<Src::rank()>(),
     const propagation_options& options = {}),
    returns<std::uint8_t>, detail::propagate_by_element, seed, of_rank_of<Src>(mask),
    access::state(element), options);

/// 1 on nonzero pixels, and on the zeros that the outside does not reach by dilations with
/// `element` through zeros.
CLESPAN_FORMS(binary_fill_holes, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& element,
               const fill_holes_options& options = {}),
              returns<std::uint8_t>, detail::fill_holes_by_element, src, access::state(element),
              options);

/// 1 where all pixels under `hit` are nonzero, and all under `miss` are 0. Beyond the edge is 0.
CLESPAN_OPERATION(binary_hit_or_miss, (const Src& src),
                  (const structuring_element<Src::rank()>& hit,
                   const structuring_element<Src::rank()>& miss),
                  batched<std::uint8_t>, detail::hit_or_miss, src, access::state(hit),
                  access::state(miss));

/// As above, where `miss` is the rest of the box of `hit`: 1 where the image shows that pattern.
CLESPAN_FORMS(binary_hit_or_miss, (readable_or_frames Src), (const Src& src),
              (const structuring_element<Src::rank()>& hit), batched<std::uint8_t>,
              detail::hit_or_miss, src, access::state(hit), access::state(hit).complement());

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/binary_element.ipp>
#endif
