#include "registration.hpp"

#include <cmath>

#include <clespan/ops/registration.hpp>

#include "row.hpp"

namespace cases {
namespace {

image matched_at_centres(const image& a, const image& pattern) {
  const point half{pattern.extents[0] / 2, pattern.extents[1] / 2, pattern.extents[2] / 2};
  return generate(a.extents, [&](const point& p) { return match_at(a, pattern, minus(p, half)); });
}

constexpr input<float> pattern{
    [](const scene& s) { return noise({s.rank == 3 ? 2 : 1, 4, 3}, s.seed); }, role::intensity};

constexpr double down = 0.5;
constexpr double right = -1;

image waves(const scene& s, double time) {
  return generate(s.extents, [&](const point& p) {
    const double y = static_cast<double>(p[1]) - (down * time);
    const double x = static_cast<double>(p[2]) - (right * time);
    return 0.5 + (std::sin((0.4 * x) + (0.1 * y)) / 4) + (std::sin((0.35 * y) - (0.15 * x)) / 4);
  });
}
constexpr input<float> before{[](const scene& s) { return waves(s, 0); }, role::intensity};
constexpr input<float> after{[](const scene& s) { return waves(s, 1); }, role::intensity};

image true_flow(const image& a) {
  return generate({2, a.extents[1], a.extents[2]},
                  [](const point& p) { return p[0] == 0 ? down : right; });
}

FAMILY(registration) {
  ROW("match_template", (intensity, pattern), cle::match_template(a, b, dst...))
      .REFERENCE(matched(a, b))
      .tolerance(1e-5)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | ignores_scale)
      .python("skimage.feature.match_template(a.astype(float), b.astype(float))");
  ROW("match_template:padded", (intensity.as<float>(), kernel),
      cle::match_template(a, b, dst..., {.pad_input = true}))
      .REFERENCE(matched_at_centres(a, b))
      .tolerance(1e-5)
      .holds(commutes)
      .stays_within(2)
      .python("skimage.feature.match_template(a.astype(float), b.astype(float), True, 'edge')");
  ROW_2D("optical_flow_ilk", (before, after), cle::optical_flow_ilk(a, b, dst...))
      .REFERENCE(true_flow(a))
      .tolerance(0.05)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | ignores_scale)
      .python("skimage.registration.optical_flow_ilk(a, b)", 0.3);
  ROW_2D("optical_flow_tvl1", (before, after), cle::optical_flow_tvl1(a, b, dst...))
      .REFERENCE(true_flow(a))
      .tolerance(0.2)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | ignores_scale)
      .python("skimage.registration.optical_flow_tvl1(a, b)", 0.3);
}

}  // namespace
}  // namespace cases
