#pragma once

#include <clespan/ops/pointwise.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

inline auto chain(const inputs& in) {
  return cle::evaluate(cle::sqrt(in.floats * 2 + 3) * in.floats > 900);
}

inline void add_expressions(const inputs& in) {
  row("chain", [&] { return chain(in); });
}

inline void save_expressions(const inputs& in, const saver& save) {
  save("chain", cle::pull(chain(in)));
}

}  // namespace bench
