#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <clespan/ops/label.hpp>
#include <clespan/ops/measure.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

/// Fills a cube with labelled boxes, `parts` of them along each axis.
inline auto boxes(std::size_t edge, const std::array<std::size_t, 3>& parts) {
  auto labels = cle::create<std::uint32_t>(cle::shape{edge, edge, edge});
  cle::set(labels, 1);
  std::size_t stride = 1;
  for (std::size_t axis = 3; axis-- > 0; stride *= parts[axis]) {
    cle::shape<3> along{1, 1, 1};
    along[axis] = edge;
    cle::host_array<std::uint32_t, 3> steps(along);
    for (std::size_t i = 0; i < edge; ++i) {
      steps[i] = static_cast<std::uint32_t>(i * parts[axis] / edge * stride);
    }
    cle::evaluate(labels + cle::push(steps), labels);
  }
  return std::make_shared<decltype(labels)>(std::move(labels));
}

inline void add_measure(const inputs& in) {
  row("stats_10", [&, labels = boxes(in.edge, {10, 1, 1})] {
    return cle::labels_statistics(*labels, in.volume);
  });
  row("stats_100000", [&, labels = boxes(in.edge, {40, 50, 50})] {
    return cle::labels_statistics(*labels, in.volume);
  });
  row("relabel", [&] { return cle::relabel_sequential(in.labels); });
  row("size_filter", [&] { return cle::remove_small_labels(in.labels, 300); });
  row("edge_filter", [&] { return cle::remove_labels_on_edges(in.labels); });
  row("mean_map", [&] { return cle::mean_intensity_map(in.volume, in.labels); });
  row("stats_extended", [&] { return cle::extended_labels_statistics(in.labels, in.volume); });
}

inline void save_measure(const inputs& in, const saver& save) {
  save("relabel", cle::pull(cle::copy<float>(cle::relabel_sequential(in.labels))));
  save("size_filter", cle::pull(cle::copy<float>(cle::remove_small_labels(in.labels, 300))));
  save("edge_filter", cle::pull(cle::copy<float>(cle::remove_labels_on_edges(in.labels))));
  save("mean_map", cle::pull(cle::mean_intensity_map(in.volume, in.labels)));
}

}  // namespace bench
