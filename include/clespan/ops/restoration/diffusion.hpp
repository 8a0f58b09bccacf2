#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include <clespan/base/progress.hpp>
#include <clespan/base/voxel_spacing.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// How fast diffusion goes along an axis with a wider spacing than the finest.
enum class diffusion_rate : std::uint8_t {
  isotropic,  ///< Equally far in space: slower in pixels by the square of the ratio.
  itk         ///< ITK's: slower by the ratio itself, so further in space.
};

/// The choices of gradient_anisotropic_diffusion().
struct diffusion_options {
  whole<int> num_iter = 5;
  /// How many times the root mean square of the gradient an edge must be, to hold back diffusion.
  double conductance = 3;
  /// In the unit of the spacing, as in ITK. Without it, the finest spacing over 2^(rank + 1).
  std::optional<double> time_step = std::nullopt;
  voxel_spacing spacing{};
  diffusion_rate rate = diffusion_rate::isotropic;
  progress_callback progress{};
  const std::atomic<bool>* cancel = nullptr;  ///< Once it is true, the call throws `cancelled`.
};

namespace detail {
void gradient_anisotropic_diffusion(const filter_call& call, const diffusion_options& options);
}  // namespace detail

/// Perona and Malik's diffusion, which stops at edges, as ITK's filter of this name. It keeps the
/// sum of the pixels. NaN stays, and is a border to its neighbours. The result is real. Throws
/// argument_error for a negative or NaN option, or a time step that would be unstable.
CLESPAN_OPERATION(gradient_anisotropic_diffusion, (const Src& src),
                  (const diffusion_options& options = {}), returns<real_for<Src>>,
                  detail::gradient_anisotropic_diffusion, src, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/restoration/impl/diffusion.ipp>
#endif
