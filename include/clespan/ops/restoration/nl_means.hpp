#pragma once

#include <optional>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of denoise_nl_means().
struct nl_means_options {
  whole<int> patch_size = 7;       ///< The side of a patch, from 2 to 31. An even one gets 1 more.
  whole<int> patch_distance = 11;  ///< How far along each axis patches are sought.
  /// In grey levels: the greater, the less alike patches need to be. Without it, 0.8 `sigma`.
  std::optional<double> h = std::nullopt;
  /// The noise's deviation, which patches may differ by at no cost. Without it, estimate_sigma(),
  /// or 0 if `h` is given.
  std::optional<double> sigma = std::nullopt;
  /// Compares whole patches. Otherwise their first row, column and plane are left out, as by
  /// scikit-image's fast mode.
  bool centered = false;
};

namespace detail {
void denoise_nl_means(const filter_call& call, const nl_means_options& options);
}  // namespace detail

/// Non-local means: the mean of the pixels nearby, weighted by how alike the patches around them
/// are. A pixel whose patch holds NaN stays as it is. The result is real. Throws argument_error
/// for an option that is negative, NaN or too large.
CLESPAN_OPERATION(denoise_nl_means, (const Src& src), (const nl_means_options& options = {}),
                  returns<real_for<Src>>, detail::denoise_nl_means, src, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/restoration/impl/nl_means.ipp>
#endif
