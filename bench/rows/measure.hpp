#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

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
}

}  // namespace bench
