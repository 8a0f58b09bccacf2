#include <string>

#include <clespan/expr/operators.hpp>
#include <clespan/ops/label/morphology.hpp>
#include <clespan/ops/label/voronoi.hpp>

#include "harness.hpp"

namespace {

void run_cases(const parity::cases& save) {
  const parity::images& in = save.in;
  save("extend_labeling_via_voronoi", cle::extend_labeling_via_voronoi(in.labels));
  save("voronoi_labeling", cle::voronoi_labeling(in.labels));
  const auto room = cle::dilate_labels(in.labels, 2);
  save("masked_voronoi_labeling", cle::masked_voronoi_labeling(in.labels, room));
  save("masked_voronoi_labeling:ragged", cle::masked_voronoi_labeling(in.labels, in.other_mask));
  save("voronoi_otsu_labeling", cle::voronoi_otsu_labeling(in.volume, 1, 1));
  save("voronoi_otsu_labeling:plane", cle::voronoi_otsu_labeling(in.plane, 3, 2));
  save("eroded_otsu_labeling", cle::eroded_otsu_labeling(in.plane, 2, 2));

  // Objects that touch, are thick enough to erode, and have gaps in their ids.
  const auto seeds = cle::voronoi_otsu_labeling(in.plane, 1.5, 2);
  const auto objects = cle::evaluate(cle::dilate_labels(seeds, 3) * 3);
  for (int radius = 1; radius <= 4; ++radius) {
    const std::string tag = ":" + std::to_string(radius);
    save("dilate_labels" + tag, cle::dilate_labels(in.labels, radius));
    save("erode_labels" + tag, cle::erode_labels(objects, radius));
    save("erode_labels:volume" + tag, cle::erode_labels(room, radius));
    save("erode_labels:relabel" + tag, cle::erode_labels(objects, radius, {.relabel = true}));
    save("erode_connected_labels" + tag, cle::erode_connected_labels(objects, radius));
    save("opening_labels" + tag, cle::opening_labels(objects, radius));
    save("closing_labels" + tag, cle::closing_labels(objects, radius));
    save("smooth_labels" + tag, cle::smooth_labels(objects, radius));
    save("smooth_connected_labels" + tag, cle::smooth_connected_labels(objects, radius));
  }
}

const parity::family known("growth", run_cases);

}  // namespace
