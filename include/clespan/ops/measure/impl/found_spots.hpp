#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/table.hpp>
#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// Its axes are the image's, and then unused ones.
struct found_spot {
  std::array<double, 3> pixel{};
  std::array<double, 3> shift{};  // to the top of the parabola
  double height = 0;
  double sigma = 0;
};

/// The pixels of a plain buffer at which `chosen` is not 0, in raster order.
std::vector<found_spot> spots_where(const operation& op, const array_ref& heights,
                                    const term& chosen);

/// Keeps each spot in turn unless an earlier one that was kept `hides` it, which none can that is
/// more than `reach` pixels away along an axis.
void thin_spots(std::vector<found_spot>& spots, const std::array<double, 3>& reach,
                function_ref<bool(const found_spot& kept, const found_spot& next)> hides);

void sort_by_height(std::vector<found_spot>& spots);

/// A column for each axis.
table positions_of(const std::vector<found_spot>& spots, std::size_t rank, bool subpixel);

std::vector<double> column_of(const std::vector<found_spot>& spots, double found_spot::* field);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/found_spots.ipp>
#endif
