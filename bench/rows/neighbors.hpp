#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <string>

#include <clespan/ops/distance.hpp>
#include <clespan/ops/label/remove.hpp>
#include <clespan/ops/neighbours.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

/// A tissue that grows from one seed in each box of 5 pixels a side, at each stage of its analysis.
struct tissue {
  using labels = cle::device_array<std::uint32_t, 3>;

  tissue(std::size_t layers, std::size_t side) : seeds(sown(layers, side)) {}

  static cle::device_array<std::uint8_t, 3> sown(std::size_t layers, std::size_t side) {
    cle::host_array<std::uint8_t, 3> mask(cle::shape{5 * layers, 5 * side, 5 * side});
    for (auto& pixel : mask) pixel = 0;
    std::mt19937 engine(1);
    for (std::size_t box = 0; box < layers * side * side; ++box) {
      const std::size_t draw = engine();
      mask((5 * (box / side / side)) + (draw % 4), (5 * (box / side % side)) + (draw / 4 % 4),
           (5 * (box % side)) + (draw / 16 % 4)) = 1;
    }
    return cle::push(mask);
  }

  [[nodiscard]] labels label() const {
    return cle::expand_labels(cle::connected_component_labeling(seeds), 5);
  }
  static labels filter(const labels& all) { return cle::filter_label_by_size(all, 90, 1000); }

  [[nodiscard]] cle::neighbor_graph analyse() const {
    const labels all = label();
    static_cast<void>(cle::labels_statistics(all, seeds));
    return cle::touching_neighbors(filter(all));
  }

  cle::device_array<std::uint8_t, 3> seeds;
  labels cells = label();
  labels kept = filter(cells);
};

inline void add_neighbors(const inputs& in) {
  const std::size_t side = in.edge * 100 / 512;
  const auto few = std::make_shared<tissue>((side + 9) / 10, side);
  const auto many = std::make_shared<tissue>(side, side);
  const auto peak = [](const tissue& sample) {
    return std::to_string(peak_bytes([&] { return sample.analyse(); }));
  };
  benchmark::AddCustomContext("tissue_tenth_peak_bytes", peak(*few));
  benchmark::AddCustomContext("tissue_peak_bytes", peak(*many));
  row("tissue_tenth", [=] { return few->analyse(); });
  row("tissue", [=] { return many->analyse(); });
  row("graph_tenth", [=] { return cle::touching_neighbors(few->kept); });
  row("graph", [=] { return cle::touching_neighbors(many->kept); });
}

}  // namespace bench
