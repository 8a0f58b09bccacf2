#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <clespan/engines/gaussian_cascade.hpp>

namespace clespan::detail {

/// Throws argument_error unless it is from 0 to limit::sigma.
double checked_sigma(const operation& op, double sigma);

/// The radius at which `truncate` ends a Gaussian. Throws argument_error if it or sigma is bad.
std::size_t truncated_radius(const operation& op, double sigma, double truncate);

/// How far blur() reaches with each of these, and with the same options. Throws as it does.
std::vector<double> blur_radii(const operation& op, std::span<const double> sigmas,
                               const filter_options& options = {});

/// `src` is a plain buffer, and `sigmas` are in the order of its shape.
void blur(const operation& op, const array_ref& src, const array_ref& dst,
          std::span<const double> sigmas, const filter_options& options = {});

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/gaussian.ipp>
#endif
