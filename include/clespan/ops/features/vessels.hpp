#pragma once

#include <optional>
#include <vector>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of frangi().
struct frangi_options {
  std::vector<double> sigmas{1, 3, 5, 7, 9};  ///< The scales, in pixels.
  double alpha = 0.5;                         ///< The less, the more do plates count as tubes.
  double beta = 0.5;                          ///< The more, the more do blobs count as tubes.
  /// The Hessian's norm at which a ridge starts to count; else half the first scale's greatest.
  std::optional<double> gamma{};
  bool black_ridges = true;  ///< Whether ridges are darker than their surroundings.
  clespan::border border = clespan::border::reflect;
  double constant = 0;  ///< The value beyond the edge for border::constant.
  /// Multiplies each Hessian by sigma^2, so that wide vessels respond as strongly as narrow ones.
  bool scale_normalized = false;
};

/// The choices of meijering().
struct meijering_options {
  std::vector<double> sigmas{1, 3, 5, 7, 9};  ///< The scales, in pixels.
  /// How much of the other eigenvalues is added to each; else 1 / (axes + 1).
  std::optional<double> alpha{};
  bool black_ridges = true;  ///< Whether ridges are darker than their surroundings.
  clespan::border border = clespan::border::reflect;
  double constant = 0;  ///< The value beyond the edge for border::constant.
};

namespace detail {
void frangi(const filter_call& call, const frangi_options& options);
void meijering(const filter_call& call, const meijering_options& options);
}  // namespace detail

/// Frangi's vesselness, from 0 to 1: the greatest over the scales. The result is real. Throws
/// argument_error unless there are 1 to 1000 sigmas above 0, up to 1000, and alpha, beta and gamma
/// are positive.
CLESPAN_OPERATION(frangi, (const Src& src), (const frangi_options& options = {}),
                  returns<real_for<Src>>, detail::frangi, src, options);

/// Meijering's neuriteness: the greatest over the scales, each divided by its maximum. The result
/// is real. Throws argument_error for sigmas as frangi() does, and unless alpha is from -1 to 1.
CLESPAN_OPERATION(meijering, (const Src& src), (const meijering_options& options = {}),
                  returns<real_for<Src>>, detail::meijering, src, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/features/impl/vessels.ipp>
#endif
