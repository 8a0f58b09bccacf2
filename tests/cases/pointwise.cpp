#include <clespan/ops/pointwise.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

FAMILY(pointwise) {
  ROW("add_images", (intensity, intensity), cle::add_images(a, b, dst...))
      .EACH_PIXEL(a + b)
      .holds(follows_scale | commutes)
      .stays_within(0)
      .python("cle.add_images(a, b)");
}

}  // namespace
}  // namespace cases
