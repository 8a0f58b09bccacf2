#pragma once

#include <atomic>
#include <optional>

#include <clespan/base/progress.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of denoise_tv_chambolle().
struct tv_chambolle_options {
  /// It stops when a step changes the energy by no more than this part of the first. With 0 it
  /// takes all steps, and with a given weight then works in tiles.
  double eps = 2e-4;
  whole<int> max_num_iter = 200;
  progress_callback progress{};
  const std::atomic<bool>* cancel = nullptr;  ///< Once it is true, the call throws `cancelled`.
};

namespace detail {
void denoise_tv_chambolle(const filter_call& call, std::optional<double> weight,
                          const tv_chambolle_options& options);
}  // namespace detail

/// Approaches the image u with the least sum of (u - src)^2 / 2 + weight |grad u|, as scikit-image
/// does. `weight` is in grey levels; without it, it is estimate_sigma(). NaN stays, and is a border
/// to its neighbours. The result is real. Throws argument_error for a negative or NaN parameter.
CLESPAN_OPERATION(denoise_tv_chambolle, (const Src& src),
                  (std::optional<double> weight = std::nullopt,
                   const tv_chambolle_options& options = {}),
                  returns<real_for<Src>>, detail::denoise_tv_chambolle, src, weight, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/restoration/impl/total_variation.ipp>
#endif
