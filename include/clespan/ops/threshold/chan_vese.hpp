#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/base/light_vector.hpp>
#include <clespan/kernels/threshold.hpp>
#include <clespan/launch/typed_numbers.hpp>
#include <clespan/ops/reduce/sums.hpp>

namespace clespan {

/// The choices of morphological_chan_vese().
template <std::size_t Rank>
struct chan_vese_options {
  int num_iter = 100;  ///< The number of steps.
  int smoothing = 1;   ///< The rounds of smoothing in each step.
  double lambda1 = 1;  ///< The weight of a pixel's distance from the mean inside.
  double lambda2 = 1;  ///< The weight of its distance from the mean outside.
  /// Not 0 inside the first contour. Without it, that is a checkerboard of 5-pixel squares.
  std::optional<device_view<const std::uint8_t, Rank>> initial = std::nullopt;
};

namespace detail {

/// The 4 lines of a plane, or the 9 planes of a stack, through the centre of a 3x3x3 box, as bits.
CLESPAN_HOST_CONTROL inline std::vector<std::uint32_t> curvature_shapes(bool is_stack) {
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

/// A mask that moves over the plain buffer `src`.
class contour {
 public:
  CLESPAN_HOST_CONTROL contour(const operation& op, const array_ref& src, const term& initial)
      : op_(&op),
        src_(&src),
        size_(op.volume_of(src)),
        real_(real_type({src.type})),
        program_(&op.build({&kernels::chan_vese_cl},
                           macros().type("SRC", src.type).type("REAL", real_))),
        shapes_(upload(op.line(), curvature_shapes(size_.depth > 1), op.name())),
        mask_(op.temporary(pixel_type::uint8, src.extents)),
        next_(op.temporary(pixel_type::uint8, src.extents)),
        total_(real_sum(op, src)) {
    store(op, initial, mask_);
  }

  [[nodiscard]] const array_ref& mask() const { return mask_; }

  CLESPAN_HOST_CONTROL void move(double inside_weight, double outside_weight) {
    const double count = real_sum(*op_, mask_);
    const double rest = static_cast<double>(mask_.size()) - count;
    if (count == 0 || rest == 0) return;  // there is no contour
    const double sum = real_sum(*op_, choose(mask_, *src_, 0));
    run("move_contour", {reads(*src_), real(sum / count), real((total_ - sum) / rest),
                         real(inside_weight), real(outside_weight)});
  }

  /// Trims one side and then the other.
  CLESPAN_HOST_CONTROL void smooth(cl_int first_side) {
    for (const cl_int side : {first_side, 1 - first_side}) {
      run("smooth_contour", {side, reads(shapes_), static_cast<cl_int>(shapes_.size())});
    }
  }

 private:
  [[nodiscard]] argument real(double value) const { return pixel_argument(real_, value); }

  CLESPAN_HOST_CONTROL void run(std::string_view kernel, std::initializer_list<argument> own) {
    constexpr cl_int block_width = 1024;
    const auto width = static_cast<std::size_t>(size_.width);
    const std::size_t blocks = divide_up(width, block_width);
    light_vector<argument> all{reads(mask_), writes(next_)};
    all.append(own);
    all.append({size_.width, size_.height, size_.depth, static_cast<cl_uint>(blocks), block_width});
    op_->run(*program_, kernel, blocks * (mask_.size() / width), all);
    std::swap(mask_, next_);
  }

  const operation* op_;
  const array_ref* src_;
  volume_extents size_;
  pixel_type real_;
  compiled_program* program_;
  array_ref shapes_;
  array_ref mask_;
  array_ref next_;
  double total_;
};

struct chan_vese_steps {
  int count;
  int smoothing;
  double inside_weight;
  double outside_weight;
};

/// `src` is a plain buffer, and `initial` may be null.
CLESPAN_HOST_CONTROL inline void chan_vese(const operation& op, const array_ref& src,
                                           const array_ref& dst, const array_ref* initial,
                                           const chan_vese_steps& steps) {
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

}  // namespace detail

/// Splits an image into two regions of different means, by a morphological active contour without
/// edges: 1 inside and 0 outside. Which region is inside depends on the first contour. Throws
/// shape_error if the shapes differ, and argument_error for a negative count or a weight that is
/// not finite.
template <readable Src, writable Dst>
void morphological_chan_vese(const Src& src, Dst&& dst,
                             const chan_vese_options<Src::rank()>& options = {}) {
  detail::require_spatial<Src>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("morphological_chan_vese", out);
  detail::chan_vese(op, detail::matching_input(op, src, dst), out,
                    options.initial ? &detail::ref_of(*options.initial) : nullptr,
                    {options.num_iter, options.smoothing, options.lambda1, options.lambda2});
}

/// As above, into a new uint8 mask.
template <readable Src>
[[nodiscard]] auto morphological_chan_vese(const Src& src,
                                           const chan_vese_options<Src::rank()>& options = {}) {
  auto dst = detail::create_result<std::uint8_t>("morphological_chan_vese", src);
  clespan::morphological_chan_vese(src, dst, options);
  return dst;
}

}  // namespace clespan
