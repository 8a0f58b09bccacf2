#pragma once

#include <numbers>

#include <clespan/ops/layout/reorder.hpp>
#include <clespan/ops/transform/affine.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

/// Half a radian about z.
inline auto rotated(const inputs& in) {
  return cle::rotate(in.floats, {90 / std::numbers::pi, 0, 0},
                     {.interpolation = cle::interpolation::linear});
}

inline void add_geometry(const inputs& in) {
  row("rotate", [&in] { return rotated(in); });
  row("transpose_xz", [&in] { return cle::transpose_xz(in.floats); });
}

inline void save_geometry(const inputs& in, const saver& save) {
  save("rotate", cle::pull(rotated(in)));
  save("transpose_xz", cle::pull(cle::transpose_xz(in.floats)));
}

}  // namespace bench
