#pragma once

#include <atomic>
#include <cstdint>

#include <clespan/base/progress.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// How to follow and stop skeletonize().
struct skeletonize_options {
  progress_callback progress{};  ///< Gets an estimate, as the number of rounds is not known.
  const std::atomic<bool>* cancel = nullptr;  ///< Once it is true, the call throws `cancelled`.
};

namespace detail {
void skeletonize(const filter_call& call, const skeletonize_options& options);
}  // namespace detail

/// Thins the nonzero pixels to centred lines, as a mask. Objects, holes, tunnels, cavities and the
/// ends of lines stay. In a plane it equals scikit-image's. Outside the array is background.
CLESPAN_OPERATION(skeletonize, (const Src& mask), (const skeletonize_options& options = {}),
                  batched<std::uint8_t>, detail::skeletonize, mask, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/structure/impl/skeleton.ipp>
#endif
