#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <clespan/engines/block_means.hpp>
#include <clespan/ops/transform/impl/samplings.hpp>
#include <clespan/tiles/whole/box_reader.hpp>
#include <clespan/tiles/whole/transform.hpp>

namespace clespan::detail {

/// The first and the last pixel of an axis that the positions from `low` to `high` read, through
/// the border. They are two at least, and include each end that is passed, where a part of the axis
/// then has the border of the whole.
CLESPAN_DECL std::pair<double, double> pixels_behind(double low, double high, double length,
                                                     border mode) {
  const double last = length - 1;
  if (mode == border::wrap && (low < 0 || high > last)) return {0, last};
  if (mode == border::reflect || mode == border::mirror) {
    high = (std::max)(high, -low);
    low = (std::min)(low, (2 * last) - high);
  }
  return {std::clamp(low, 0.0, (std::max)(last - 1, 0.0)),
          std::clamp(high, (std::min)(last, 1.0), last)};
}

class tiled_sampling {
 public:
  tiled_sampling(const resampled_volume& asked, sampling plan)
      : plan_(std::move(plan)),
        source_(asked.src),
        margins_(sampling_margins(plan_, asked.src.source.extents)) {}

  /// Fills `dst`, which holds `place` of the result.
  void fill(const operation& op, const tile_place& within, const box& place, const array_ref& dst);

 private:
  [[nodiscard]] box source_of(const box& part) const;

  sampling plan_;
  box_reader source_;
  vector3 margins_;
};

CLESPAN_DECL box tiled_sampling::source_of(const box& part) const {
  const box three = in_three_axes(part);
  box found = box_over(source_.volume().source.extents);
  for (std::size_t axis = 0; axis < found.origin.size() && found.size() > 0; ++axis) {
    const std::size_t row = axis + 3 - found.origin.size();
    double low = plan_.position.shift[row] - margins_[row];
    double high = plan_.position.shift[row] + margins_[row];
    for (std::size_t k = 0; k < 3; ++k) {
      const double step = plan_.position.linear[row][k];
      const double first = step * static_cast<double>(three.origin[k]);
      const double last = step * static_cast<double>(three.origin[k] + three.extents[k] - 1);
      low += (std::min)(first, last);
      high += (std::max)(first, last);
    }
    const auto [first, last] =
        pixels_behind(std::floor(low), std::ceil(high), static_cast<double>(found.extents[axis]),
                      plan_.outside.border);
    found.origin[axis] = static_cast<std::size_t>(first);
    found.extents[axis] = static_cast<std::size_t>(last - first) + 1;
  }
  return found;
}

// A turned box needs far more of the source than it shows, and the less so the more it is a cube.
CLESPAN_DECL void tiled_sampling::fill(const operation& op, const tile_place& within,
                                       const box& place, const array_ref& dst) {
  const box needed = source_of(place);
  box first = place;
  const box second = halve(first);
  if (place.size() == 1 ||
      source_of(first).size() + source_of(second).size() >= needed.size() / 4 * 3) {
    try {
      sample(op, plan_, source_.read(op, needed, within), dst,
             {source_.volume().source.extents, needed.origin, place.origin});
      return;
    } catch (const out_of_memory&) {
      if (place.size() == 1) throw;
    }
  }
  for (const box& half : {first, second}) fill(op, within, half, part_of(dst, place, half));
}

class tiled_block_means {
 public:
  tiled_block_means(const resampled_volume& asked, dims block)
      : block_(std::move(block)), source_(asked.src) {}

  /// Fills `dst`, which holds `place` of the result.
  void fill(const operation& op, const tile_place& within, const box& place, const array_ref& dst);

 private:
  dims block_;
  box_reader source_;
};

CLESPAN_DECL void tiled_block_means::fill(const operation& op, const tile_place& within,
                                          const box& place, const array_ref& dst) {
  box needed = place;
  for (std::size_t axis = 0; axis < block_.size(); ++axis) {
    needed.origin[axis] *= block_[axis];
    needed.extents[axis] = (std::min)(place.extents[axis] * block_[axis],
                                      source_.volume().source.extents[axis] - needed.origin[axis]);
  }
  try {
    average_blocks(op, source_.read(op, needed, within), block_, dst);
    return;
  } catch (const out_of_memory&) {
    if (place.size() == 1) throw;
  }
  box first = place;
  const box second = halve(first);
  for (const box& half : {first, second}) fill(op, within, half, part_of(dst, place, half));
}

/// The volume of the shape `size` whose tiles `sampler` fills.
template <class Sampler>
volume_state filled_in_tiles(const resampled_volume& asked, const dims& size,
                             const std::shared_ptr<Sampler>& sampler) {
  const auto fetch = [sampler, type = asked.result](const operation& op, const tile_place& place) {
    array_ref pixels = op.temporary(type, place.outer.extents);
    sampler->fill(op, place, place.outer, pixels);
    return pixels;
  };
  volume_state volume = derived_from(asked.src, asked.result, fetch, size);
  volume.also_reads = asked.src.also_reads;
  volume.also_reads.push_back(asked.src.source);
  return volume;
}

CLESPAN_DECL volume_state sampled_in_tiles(const resampled_volume& asked, const sampling& plan) {
  require_samplable(asked.name, plan);
  require_spatial_extents(asked.name, asked.src.source.extents);
  return filled_in_tiles(asked, plan.result, std::make_shared<tiled_sampling>(asked, plan));
}

CLESPAN_DECL volume_state resampled_volume::affine(std::span<const double> matrix, const dims& size,
                                                   const transform_options& options) const {
  return sampled_in_tiles(*this,
                          affine_sampling({name, src.source.extents}, matrix, size, options));
}

CLESPAN_DECL volume_state resampled_volume::scaled(axis_values factor,
                                                   const transform_options& options) const {
  return sampled_in_tiles(*this, scale_sampling({name, src.source.extents}, factor, options));
}

CLESPAN_DECL volume_state resampled_volume::rigid(axis_values translation,
                                                  const std::array<double, 3>& angles,
                                                  const transform_options& options) const {
  return sampled_in_tiles(*this,
                          rigid_sampling({name, src.source.extents}, translation, angles, options));
}

CLESPAN_DECL volume_state resampled_volume::isotropic(axis_values spacing,
                                                      const isotropic_options& options) const {
  return sampled_in_tiles(*this, isotropic_sampling({name, src.source.extents}, spacing, options));
}

CLESPAN_DECL volume_state resampled_volume::anisotropic(axis_values spacing,
                                                        const anisotropic_options& options) const {
  return sampled_in_tiles(*this,
                          anisotropic_sampling({name, src.source.extents}, spacing, options));
}

CLESPAN_DECL volume_state resampled_volume::deskewed(std::size_t axis, double angle,
                                                     const deskew_options& options) const {
  return sampled_in_tiles(*this, deskew_sampling({name, src.source.extents}, axis, angle, options));
}

CLESPAN_DECL volume_state resampled_volume::resized(const dims& size,
                                                    const resize_options& options) const {
  return sampled_in_tiles(*this, resize_sampling({name, src.source.extents}, size, options));
}

CLESPAN_DECL volume_state resampled_volume::rescaled(axis_values scale,
                                                     const resize_options& options) const {
  return sampled_in_tiles(*this, rescale_sampling({name, src.source.extents}, scale, options));
}

CLESPAN_DECL volume_state resampled_volume::reduced(axis_values downscale,
                                                    const pyramid_options& options) const {
  return sampled_in_tiles(*this, reducing_sampling({name, src.source.extents}, downscale, options));
}

CLESPAN_DECL volume_state resampled_volume::averaged(std::span<const std::int64_t> factors) const {
  const block_grid grid(name, src.source.extents, factors);
  return filled_in_tiles(*this, grid.counts,
                         std::make_shared<tiled_block_means>(*this, grid.block));
}

}  // namespace clespan::detail
