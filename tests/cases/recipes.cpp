// tests/examples/split_nuclei.py scores the recipe on real images.

#include <clespan/ops/recipes.hpp>
#include <clespan/ops/reduce.hpp>

#include "balls.hpp"
#include "row.hpp"

namespace cases {
namespace {

FAMILY(recipes) {
  ROW("segment_nuclei", (balls), cle::maximum_of_all_pixels(cle::segment_nuclei(a)))
      .REFERENCE(count_of_balls(a))
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | ignores_scale)
      .python("ndimage.label(a > skimage.filters.threshold_li(a))[1]");
  ROW("estimate_nucleus_diameter", (balls), cle::estimate_nucleus_diameter(a))
      .REFERENCE(ball_diameter)
      .tolerance(0.3)
      .whole_image()
      .python("2 * ndimage.distance_transform_edt(a > skimage.filters.threshold_li(a)).max()");
}

}  // namespace
}  // namespace cases
