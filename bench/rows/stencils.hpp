#pragma once

#include <cstdint>
#include <memory>

#include <clespan/ops/filter.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

/// Calls `visit(name, work)` for each row.
template <class Visit>
void for_stencil_rows(const inputs& in, const Visit& visit) {
  const auto plane =
      std::make_shared<cle::device_array<std::uint16_t, 2>>(cle::copy<std::uint16_t>(in.plane));
  visit("max_r2", [&in] { return cle::maximum_filter(in.volume, 2); });
  visit("max_r15", [&in] { return cle::maximum_filter(in.volume, 15); });
  visit("median3d", [&in] { return cle::median(in.volume, 1); });
  visit("median2d_r2", [plane] { return cle::median(*plane, 2); });
}

inline void add_stencils(const inputs& in) {
  for_stencil_rows(in, [](const char* name, const auto& work) { row(name, work); });
}

inline void save_stencils(const inputs& in, const saver& save) {
  for_stencil_rows(in, [&](const char* name, const auto& work) {
    save(name, cle::pull(cle::copy<float>(work())));
  });
}

}  // namespace bench
