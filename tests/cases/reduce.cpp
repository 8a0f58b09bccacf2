#include <clespan/ops/reduce.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

FAMILY(reduce) {
  ROW("mean_of_all_pixels", (intensity), cle::mean_of_all_pixels(a))
      .REFERENCE(mean(a.pixels))
      .tolerance(1e-6)
      .whole_image()
      .holds(keeps_flat | follows_offset | follows_scale | commutes)
      .python("cle.mean_of_all_pixels(a)", 1e-5);
}

}  // namespace
}  // namespace cases
