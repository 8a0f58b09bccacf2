#include <clespan/ops/label/gauss_otsu.hpp>
#include <clespan/ops/measure/statistics.hpp>

#include "harness.hpp"

namespace {

void run_cases(const parity::cases& save) {
  const parity::images& in = save.in;
  save("connected_component_labeling", cle::connected_component_labeling(in.mask));
  save("connected_component_labeling:sphere",
       cle::connected_component_labeling(in.plane_mask, cle::connectivity::sphere));
  save("gauss_otsu_labeling", cle::gauss_otsu_labeling(in.plane, 1));

  std::vector<double> columns;
  for (const auto& row : cle::labels_statistics(in.labels, in.volume)) {
    columns.insert(columns.end(),
                   {static_cast<double>(row.area), row.mean_intensity, row.min_intensity,
                    row.standard_deviation_intensity, row.centroid[2], row.mass_center[0],
                    static_cast<double>(row.bbox_max[1])});
  }
  save("labels_statistics", columns);
}

const parity::family known("objects", run_cases);

}  // namespace
