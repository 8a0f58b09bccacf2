#pragma once

// Resampling a volume, with the pixels that an array would get. Nothing is computed yet, or stored:
// each tile of the result reads the part of the source that it shows.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include <clespan/ops/transform.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {

namespace detail {

/// A volume that an operation resamples into pixels of `result`.
struct resampled_volume {
  std::string_view name;
  const volume_state& src;
  pixel_type result;

  [[nodiscard]] volume_state affine(std::span<const double> matrix, const dims& size,
                                    const transform_options& options) const;
  [[nodiscard]] volume_state scaled(axis_values factor, const transform_options& options) const;
  [[nodiscard]] volume_state rigid(axis_values translation, const std::array<double, 3>& angles,
                                   const transform_options& options) const;
  [[nodiscard]] volume_state isotropic(axis_values spacing, const isotropic_options& options) const;
  [[nodiscard]] volume_state anisotropic(axis_values spacing,
                                         const anisotropic_options& options) const;
  [[nodiscard]] volume_state deskewed(std::size_t axis, double angle,
                                      const deskew_options& options) const;
  [[nodiscard]] volume_state resized(const dims& size, const resize_options& options) const;
  [[nodiscard]] volume_state rescaled(axis_values scale, const resize_options& options) const;
  [[nodiscard]] volume_state reduced(axis_values downscale, const pyramid_options& options) const;
  [[nodiscard]] volume_state averaged(std::span<const std::int64_t> factors) const;
};

/// Keeps a parameter from deciding the rank.
template <class T>
using given = std::type_identity_t<T>;

}  // namespace detail

/// Declares `name` for a volume of `rank` axes. The result has the pixel type `Usual`, or `T` if
/// that is given.
#define CLESPAN_TILED_RESAMPLING(name, Usual, rank, parameters, how)                       \
  template <class T = void, class Pixel, std::size_t Rank>                                 \
    requires(Rank == (rank))                                                               \
  [[nodiscard]] auto name(const tiled_volume<Pixel, Rank>& src, CLESPAN_LIST parameters) { \
    using namespace detail;                                                                \
    using result = chosen_or<T, Usual>;                                                    \
    return volume_of<result, Rank>(                                                        \
        resampled_volume{#name, spatial_state_of(src), pixel_type_of<result>}.how);        \
  }                                                                                        \
  static_assert(true)
#define CLESPAN_TILED_TRANSFORM(name, rank, parameters, how) \
  CLESPAN_TILED_RESAMPLING(name, Pixel, rank, parameters, how)

CLESPAN_TILED_TRANSFORM(affine_transform, Rank,
                        (const detail::given<affine_matrix<Rank>>& matrix,
                         const detail::given<affine_options<Rank>>& options = {}),
                        affine(matrix, options.size ? dims_of(*options.size) : dims(),
                               without_size(options)));
CLESPAN_TILED_TRANSFORM(translate, Rank,
                        (const detail::given<per_axis<double, Rank>>& translation,
                         const translate_options& options = {}),
                        rigid(translation.values(), {}, as_transform(options)));
CLESPAN_TILED_TRANSFORM(scale, Rank,
                        (const detail::given<per_axis<double, Rank>>& factor,
                         const transform_options& options = {}),
                        scaled(factor.values(), options));
CLESPAN_TILED_TRANSFORM(rotate, Rank,
                        (const rotation_angles<Rank>& angles,
                         const transform_options& options = {}),
                        rigid({}, angles_of<Rank>(angles), options));
CLESPAN_TILED_TRANSFORM(rigid_transform, Rank,
                        (const detail::given<per_axis<double, Rank>>& translation,
                         const rotation_angles<Rank>& angles,
                         const transform_options& options = {}),
                        rigid(translation.values(), angles_of<Rank>(angles), options));
CLESPAN_TILED_TRANSFORM(make_isotropic, Rank,
                        (const detail::given<per_axis<double, Rank>>& current_spacing,
                         const isotropic_options& options = {}),
                        isotropic(current_spacing.values(), options));
CLESPAN_TILED_TRANSFORM(make_anisotropic, Rank,
                        (const detail::given<per_axis<double, Rank>>& target_spacing,
                         const anisotropic_options& options = {}),
                        anisotropic(target_spacing.values(), options));
CLESPAN_TILED_TRANSFORM(deskew_y, 3, (double angle = 30, const deskew_options& options = {}),
                        deskewed(1, angle, options));
CLESPAN_TILED_TRANSFORM(deskew_x, 3, (double angle = 30, const deskew_options& options = {}),
                        deskewed(2, angle, options));
CLESPAN_TILED_TRANSFORM(resize, Rank,
                        (const detail::given<shape<Rank>>& size,
                         const resize_options& options = {}),
                        resized(dims_of(size), options));
CLESPAN_TILED_TRANSFORM(rescale, Rank,
                        (const detail::given<per_axis<double, Rank>>& scale,
                         const resize_options& options = {}),
                        rescaled(scale.values(), options));
CLESPAN_TILED_RESAMPLING(pyramid_reduce, real_of<Pixel>, Rank,
                         (const detail::given<per_axis<double, Rank>>& downscale = 2,
                          const pyramid_options& options = {}),
                         reduced(downscale.values(), options));
CLESPAN_TILED_RESAMPLING(downscale_local_mean, real_of<Pixel>, Rank,
                         (const detail::given<per_axis<std::int64_t, Rank>>& factors),
                         averaged(factors.values("downscale_local_mean")));
#undef CLESPAN_TILED_TRANSFORM
#undef CLESPAN_TILED_RESAMPLING

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/transform.ipp>
#endif
