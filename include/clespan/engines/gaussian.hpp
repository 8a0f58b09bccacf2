#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <clespan/engines/gaussian_cascade.hpp>

namespace clespan::detail {

/// Throws argument_error unless it is from 0 to limit::sigma.
double checked_sigma(const operation& op, double sigma);

/// How far blur() reaches with each of these. Throws as checked_sigma() does.
std::vector<double> blur_radii(const operation& op, std::span<const double> sigmas);

/// `src` is a plain buffer, and `sigmas` are in the order of its shape.
void blur(const operation& op, const array_ref& src, const array_ref& dst,
          std::span<const double> sigmas, const filter_options& options = {});

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/gaussian.ipp>
#endif
