#pragma once

// What each flood gives relax() to lower, and makes of the result, for an image or a part of one.

#include <string_view>

#include <clespan/engines/relax.hpp>
#include <clespan/ops/flood/impl/levels.hpp>

namespace clespan::detail {

/// Plain buffers, as relax() takes them.
struct flood_stage {
  array_ref values;
  array_ref rules;
};

/// Throws argument_error if `seed` starts beyond `mask`.
flood_stage begin_reconstruction(const operation& op, const level_code& code, const term& seed,
                                 const term& mask, bool dilates);

/// The search for maxima or minima of at least a depth.
class extremum_search {
 public:
  /// `other_extreme` is that of the whole image, as a term without axes.
  extremum_search(const term& other_extreme, bool maxima, double h);

  [[nodiscard]] pixel_type level_type() const { return code_.type(); }
  [[nodiscard]] flood_stage begin(const operation& op, const term& src) const;
  [[nodiscard]] term marks(const term& src, const term& levels) const;

 private:
  /// The level that is `h` below `levels`, but at least one below, and not below 0.
  [[nodiscard]] term lowered(const term& levels) const;

  level_code code_;
  term rim_;
  bool maxima_;
  double h_;
};

/// Throws argument_error unless it is finite and above 0.
void require_depth(std::string_view name, double h);

// A watershed is a flood from a priority queue, as three fixed points: the level at which the water
// reaches each pixel, the steps that it has then gone at that level, and the label that it brings.

void require_markers_fit(const operation& op, const term& markers, pixel_type dst);

/// Those of links.cl. `inside` is 0 outside the mask.
array_ref first_distances(const operation& op, const term& markers, const term& inside);

flood_stage begin_levels(const operation& op, const term& image, const array_ref& distances);

/// See links.cl.
void link_pixels(const operation& op, const array_ref& levels, const array_ref& distances,
                 const array_ref& links, connectivity neighbors, bool knows_distances);

term first_labels(const term& markers, const array_ref& distances);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/stages.ipp>
#endif
