#pragma once

#include <array>

#include <clespan/ops/projection.hpp>
#include <clespan/ops/reduce.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

inline void add_reductions(const inputs& in) {
  row("sum", [&] { return cle::sum_of_all_pixels(in.floats); });
  row("max_z", [&] { return cle::maximum_z_projection(in.floats); });
  row("max_y", [&] { return cle::maximum_y_projection(in.floats); });
  row("max_x", [&] { return cle::maximum_x_projection(in.floats); });
}

inline void save_reductions(const inputs& in, const saver& save) {
  save("sum", std::array{cle::sum_of_all_pixels(in.floats)});
  save("max_z", cle::pull(cle::maximum_z_projection(in.floats)));
  save("max_y", cle::pull(cle::maximum_y_projection(in.floats)));
  save("max_x", cle::pull(cle::maximum_x_projection(in.floats)));
}

}  // namespace bench
