#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/engines/summaries.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/projection.hpp>
#include <clespan/ops/projection/focus.hpp>
#include <clespan/ops/projection/height_map.hpp>

namespace clespan::detail {

CLESPAN_DECL void sobel_in_planes(const operation& op, const array_ref& src, const array_ref& dst) {
  const std::size_t block_width = op.tuning().focus_block;
  const volume_extents size = op.volume_of(src);
  const std::size_t blocks = divide_up(src.extents[2], block_width);
  op.run(op.build({&kernels::focus_cl}, macros().type("SRC", src.type).type("REAL", dst.type)),
         "sobel_in_planes", blocks * src.extents[0] * src.extents[1],
         {reads(src), writes(dst), size.width, size.height, static_cast<cl_uint>(blocks),
          static_cast<cl_int>(block_width)});
}

/// Picks the plane with the greatest score, which `rate` writes for each pixel, after a blur.
CLESPAN_DECL void pick_sharpest(call& user, double sigma,
                                function_ref<void(const array_ref&)> rate) {
  user.needs_whole_image();
  const operation& op = user.op;
  checked_sigma(op, sigma);
  const array_ref& dst = user.dst({user.extents()[1], user.extents()[2]});
  if (dst.size() == 0) return;
  require_pixels(op, user.extents());
  const array_ref score = op.temporary(real_type({user.values().type()}), user.extents());
  rate(score);
  if (is_real(user.values().type())) {  // or the blur would spread an undefined score
    store(op, formula(score.type, "isfinite(a) ? a : 0", {score}), score);
  }
  blur(op, score, score, std::array{0.0, sigma, sigma});
  const array_ref heights = op.temporary(pixel_type::uint32, dst.extents);
  reduction(op, score, statistic::maximum_position, 0, 1).into(heights);
  pick_planes(user, heights);
}

CLESPAN_DECL void focus_by_sobel(call& user, double sigma) {
  pick_sharpest(user, sigma,
                [&](const array_ref& score) { sobel_in_planes(user.op, user.src(), score); });
}

CLESPAN_DECL void focus_by_variance(call& user, axis_values radius, double sigma) {
  pick_sharpest(user, sigma, [&](const array_ref& score) {
    const std::array all{0.0, radius[0], radius[1]};
    std::vector<double> radii;
    for (const std::size_t axis : axes_that_count(score.extents)) radii.push_back(all[axis]);
    filter_statistic({user.op, squeezed(user.src()), squeezed(score)}, local_statistic::variance,
                     radii, connectivity::sphere, {.skip_nan = true});
  });
}

}  // namespace clespan::detail
