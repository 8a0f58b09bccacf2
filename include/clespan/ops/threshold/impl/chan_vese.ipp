#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/ops/threshold/chan_vese.hpp>

namespace clespan::detail {

/// The 4 lines of a plane, or the 9 planes of a stack, through the centre of a 3x3x3 box, as bits.
CLESPAN_DECL std::vector<std::uint32_t> curvature_shapes(bool is_stack) {
  constexpr std::array<std::array<int, 3>, 9> normals{{{1, 0, 0},
                                                       {0, 1, 0},
                                                       {1, 1, 0},
                                                       {1, -1, 0},
                                                       {0, 0, 1},
                                                       {1, 0, 1},
                                                       {1, 0, -1},
                                                       {0, 1, 1},
                                                       {0, 1, -1}}};
  std::vector<std::uint32_t> shapes(is_stack ? 9 : 4);
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    for (int bit = is_stack ? 0 : 9; bit < (is_stack ? 27 : 18); ++bit) {
      const auto [x, y, z] = normals[k];
      if ((x * ((bit % 3) - 1)) + (y * ((bit / 3 % 3) - 1)) + (z * ((bit / 9) - 1)) == 0) {
        shapes[k] |= 1U << static_cast<unsigned>(bit);
      }
    }
  }
  return shapes;
}

CLESPAN_DECL contour::contour(const operation& op, const array_ref& src, const term& initial)
    : op_(&op),
      src_(&src),
      size_(op.volume_of(src)),
      real_(real_type({src.type})),
      program_(
          &op.build({&kernels::chan_vese_cl}, macros().type("SRC", src.type).type("REAL", real_))),
      shapes_(upload(op.line(), curvature_shapes(size_.depth > 1), op.name())),
      mask_(op.temporary(pixel_type::uint8, src.extents)),
      next_(op.temporary(pixel_type::uint8, src.extents)),
      total_(real_sum(op, src)) {
  store(op, initial, mask_);
}

CLESPAN_DECL void contour::move(double inside_weight, double outside_weight) {
  const double count = real_sum(*op_, mask_);
  const double rest = static_cast<double>(mask_.size()) - count;
  if (count == 0 || rest == 0) return;  // there is no contour
  const double sum = real_sum(*op_, choose(mask_, *src_, 0));
  run("move_contour", {reads(*src_), real(sum / count), real((total_ - sum) / rest),
                       real(inside_weight), real(outside_weight)});
}

CLESPAN_DECL void contour::smooth(cl_int first_side) {
  for (const cl_int side : {first_side, 1 - first_side}) {
    run("smooth_contour", {side, reads(shapes_), static_cast<cl_int>(shapes_.size())});
  }
}

CLESPAN_DECL void contour::run(std::string_view kernel, std::initializer_list<argument> own) {
  constexpr cl_int block_width = 1024;
  const auto width = static_cast<std::size_t>(size_.width);
  const std::size_t blocks = divide_up(width, block_width);
  std::vector<argument> all{reads(mask_), writes(next_)};
  all.insert(all.end(), own);
  all.insert(all.end(),
             {size_.width, size_.height, size_.depth, static_cast<cl_uint>(blocks), block_width});
  op_->run(*program_, kernel, blocks * (mask_.size() / width), all);
  std::swap(mask_, next_);
}

CLESPAN_DECL void chan_vese(const operation& op, const array_ref& src, const array_ref& dst,
                            const array_ref* initial, const chan_vese_steps& steps) {
  if (steps.count < 0 || steps.smoothing < 0) {
    fail<argument_error>({op.name(), ": num_iter is ", steps.count, " and smoothing is ",
                          steps.smoothing, ", but neither may be negative"});
  }
  if (!std::isfinite(steps.inside_weight) || !std::isfinite(steps.outside_weight)) {
    fail<argument_error>({op.name(), ": lambda1 is ", steps.inside_weight, " and lambda2 is ",
                          steps.outside_weight, ", but both must be finite"});
  }
  if (initial != nullptr) require_shape(op.name(), "initial", initial->extents, src.extents);
  if (src.size() == 0) return;
  contour front(op, src,
                initial != nullptr
                    ? term(op.input("initial", *initial)) != 0
                    : formula(pixel_type::uint8, "((int)a / 5 + (int)b / 5 + (int)c / 5) & 1",
                              {coordinate_term(0), coordinate_term(1), coordinate_term(2)}));
  for (int step = 0; step < steps.count; ++step) {
    front.move(steps.inside_weight, steps.outside_weight);
    for (int round = 0; round < steps.smoothing; ++round) front.smooth(1 - (round % 2));
  }
  store(op, front.mask(), dst);
}

}  // namespace clespan::detail
