#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <clespan/ops/label.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

/// Five labelled pixels, far apart.
inline cle::device_array<std::uint32_t, 3> few_seeds(const inputs& in) {
  cle::host_array<std::uint32_t, 3> seeds(in.cube);
  for (std::uint32_t& pixel : seeds) pixel = 0;
  for (std::size_t i = 1; i <= 5; ++i) {
    seeds(i * 97 % in.edge, i * 201 % in.edge, i * 333 % in.edge) = static_cast<std::uint32_t>(i);
  }
  return cle::push(seeds);
}

inline void add_growth(const inputs& in) {
  const auto seeds = std::make_shared<cle::device_array<std::uint32_t, 3>>(few_seeds(in));
  row("voronoi_otsu", [&in] { return cle::voronoi_otsu_labeling(in.volume, 2, 2); });
  row("dilate_labels", [&in] { return cle::dilate_labels(in.labels, 10); });
  row("voronoi_few_seeds", [seeds] { return cle::extend_labeling_via_voronoi(*seeds); });
}

inline void save_growth(const inputs& in, const saver& save) {
  save("voronoi_otsu", cle::pull(cle::voronoi_otsu_labeling(in.volume, 2, 2)));
  save("dilate_labels", cle::pull(cle::dilate_labels(in.labels, 10)));
  save("voronoi_few_seeds", cle::pull(cle::extend_labeling_via_voronoi(few_seeds(in))));
}

}  // namespace bench
