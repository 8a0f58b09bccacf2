#include <clespan/ops/filter.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

FAMILY(filter) {
  ROW("gaussian_blur", (intensity), cle::gaussian_blur(a, dst..., zyx(0.5, 1.25, 2)))
      .REFERENCE(gaussian(a, {0.5, 1.25, 2}))
      .tolerance(1e-5)
      .returns<float>()
      .holds(keeps_flat | follows_offset | follows_scale | commutes)
      .stays_within(8)
      .python("cle.gaussian_blur(a, **xyz('sigma', 0.5, 1.25, 2))");
  ROW("convolve", (intensity, kernel), cle::convolve(a, b, dst...))
      .REFERENCE(correlated(a, flipped(b, {true, true, true})))
      .tolerance(1e-5)
      .holds(keeps_flat | follows_scale | commutes)
      .python("cle.convolve(a, np.flip(b).copy())")
      .differs("Convolution mirrors its kernel")
      .timed_against("cle.convolve(a, b)");
}

}  // namespace
}  // namespace cases
