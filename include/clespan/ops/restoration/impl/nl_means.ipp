#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include <clespan/kernels/restoration.hpp>
#include <clespan/ops/restoration/impl/padded_image.hpp>
#include <clespan/ops/restoration/impl/parameters.hpp>
#include <clespan/ops/restoration/nl_means.hpp>

namespace clespan::detail {

/// Where the patches of non-local means lie, along x, y and z. Throws argument_error.
struct patch_search {
  patch_search(const filter_call& call, const nl_means_options& options);

  int4 patch{1, 1, 1, 0};
  int4 lead{};  // of a patch's first pixel over its own
  int4 search{};
  std::array<cl_int, 3> margin{};
  double nominal_pixels = 1;  // of a patch, with those that are left out
  std::uint64_t offsets = 1;
};

CLESPAN_DECL patch_search::patch_search(const filter_call& call, const nl_means_options& options) {
  // An item searches on its own, which must take no longer than a launch may.
  constexpr int largest_patch = 31;
  constexpr int furthest_in_planes = 127;
  constexpr int furthest_in_volumes = 19;
  const int size = options.patch_size.value(call.op.name());
  const int distance = options.patch_distance.value(call.op.name());
  const std::size_t rank = call.src.extents.size();
  require_from_to(call.op, "patch_size", size, 2, largest_patch);
  require_from_to(call.op, "patch_distance", distance, 0,
                  rank == 3 ? furthest_in_volumes : furthest_in_planes);
  const int radius = size / 2;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    lead[axis] = options.centered ? radius : radius - 1;
    patch[axis] = lead[axis] + 1 + radius;
    search[axis] = distance;
    margin.at(axis) = radius + distance;
    nominal_pixels *= (2 * radius) + 1;
    offsets *= (2 * static_cast<std::uint64_t>(distance)) + 1;
  }
}

CLESPAN_DECL void denoise_nl_means(const filter_call& call, const nl_means_options& options) {
  const operation& op = call.op;
  const pixel_type real = call.real_type();
  const patch_search where(call, options);
  require_from_to(op, "h", options.h.value_or(0), 0, greatest_real(real));
  require_from_to(op, "sigma", options.sigma.value_or(0), 0, greatest_real(real));
  const bool estimates = !options.h && !options.sigma;
  if (estimates) {
    call.user->needs_whole_image();
  } else {
    call.user->reaches(where.margin[0], border::mirror);
  }
  if (call.src.size() == 0) return;
  const double sigma = estimates ? noise_of(op, call.src) : options.sigma.value_or(0);
  const double h = options.h.value_or(0.8 * sigma);
  if (h == 0) {
    store(op, call.src, call.dst);
    return;
  }
  constexpr double cutoff = 5 * std::numbers::log2e;  // no weight is below exp(-5)
  const double unit = std::sqrt(std::numbers::log2e / where.nominal_pixels) / h;
  const auto [width, height, depth, unused] = where.patch;
  const double noise = 2 * std::pow(sigma * unit, 2) * width * height * depth;
  macros definitions;
  definitions.set("PATCH_X", width).set("PATCH_Y", height).set("PATCH_Z", depth);
  const padded_image::cell each{8, op.tuning().for_cpu ? 4 : 2};
  const std::uint64_t cost = where.offsets * static_cast<std::uint64_t>(4 * width * depth);
  call.write_as(real, rounding::to_nearest, [&](const array_ref& out) {
    const padded_image padded(op, call.src, real, where.margin, {border::mirror}, each);
    padded.run(
        kernels::nl_means_cl, definitions, "nl_means", out, cost,
        {padded.layout(), vector_argument(where.lead), vector_argument(where.search),
         finite_argument(real, unit), finite_argument(real, noise), pixel_argument(real, cutoff)});
  });
}

}  // namespace clespan::detail
