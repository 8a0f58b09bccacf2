#include <algorithm>
#include <numeric>

#include <clespan/ops/flood.hpp>
#include <clespan/ops/pointwise.hpp>

#include "harness.hpp"

namespace {

constexpr auto box = cle::connectivity::box;
constexpr auto sphere = cle::connectivity::sphere;

/// The pixels' ranks, so that no two are equal and scikit-image's queue has no ties to settle.
template <std::size_t Rank>
cle::device_array<float, Rank> ranks_of(const cle::device_array<float, Rank>& image) {
  auto pixels = cle::pull(image);
  std::vector<std::size_t> order(pixels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(pixels[i], i); });
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    pixels[order[rank]] = static_cast<float>(rank);
  }
  return cle::push(pixels);
}

void run_cases(const parity::cases& save) {
  const parity::images& in = save.in;
  save("watershed", cle::watershed(ranks_of(in.other_volume), in.labels));
  save("watershed:box", cle::watershed(ranks_of(in.volume), in.labels, {.connectivity = box}));
  save("watershed:mask", cle::watershed(ranks_of(in.volume), in.labels, {.mask = in.other_mask}));
  save("watershed:plane",
       cle::watershed(ranks_of(in.other_plane), cle::connected_component_labeling(in.plane > 230)));

  save("reconstruction", cle::reconstruction(in.volume - 60, in.volume));
  save("reconstruction:erosion",
       cle::reconstruction(cle::fmax(in.plane, in.other_plane), in.plane,
                           {cle::reconstruction_method::erosion, sphere}));
  save("h_maxima", cle::h_maxima(in.words, 12));
  save("h_maxima:real", cle::h_maxima(in.plane, 20.5, sphere));
  save("h_minima", cle::h_minima(in.words, 7, sphere));
  save("h_minima:real", cle::h_minima(in.volume, 3.25));
  save("local_maxima", cle::local_maxima(in.plane));
  save("local_minima", cle::local_minima(in.words, sphere));
  save("binary_fill_holes", cle::binary_fill_holes(in.plane_mask));
  save("binary_fill_holes:volume", cle::binary_fill_holes(in.mask == 0));
  save("binary_fill_holes:box", cle::binary_fill_holes(in.labels == 0, box));
}

const parity::family known("flood", run_cases);

}  // namespace
