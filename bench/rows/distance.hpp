#pragma once

#include <memory>
#include <utility>

#include <clespan/ops/distance.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

inline void add_distances(const inputs& in) {
  const auto shared = [](auto array) {
    return std::make_shared<decltype(array)>(std::move(array));
  };
  const auto background = shared(cle::evaluate(in.mask == 0));
  row("edt", [=] { return cle::distance_transform(*background); });
  row("expand", [&in] { return cle::expand_labels(in.labels, 10); });

  // Distances as long as the array is.
  const auto one_zero = shared(cle::create_like(in.mask));
  cle::set(*one_zero, 1);
  cle::set(one_zero->region({0, 0, 0}, {1, 1, 1}), 0);
  row("edt_one_zero", [=] { return cle::distance_transform(*one_zero); });
  const auto plane = shared(cle::evaluate(in.plane <= 1000));
  row("edt_2d", [=] { return cle::distance_transform(*plane); });
}

inline void save_distances(const inputs& in, const saver& save) {
  save("edt", cle::pull(cle::distance_transform(in.mask == 0)));
  save("edt_2d", cle::pull(cle::distance_transform(in.plane <= 1000)));
  save("expand", cle::pull(cle::expand_labels(in.labels, 10)));
}

}  // namespace bench
