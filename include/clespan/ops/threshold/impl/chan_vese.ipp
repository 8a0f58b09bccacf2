#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/engines/reduction.hpp>
#include <clespan/expr/typed_numbers.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/threshold.hpp>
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

/// A mask that moves over the plain buffer `src`.
class contour {
 public:
  contour(const operation& op, const array_ref& src, const term& initial);

  /// The mask, without the pixels that are NaN.
  [[nodiscard]] term result() const;

  /// Calls `step` as often as leaves the mask as `count` calls would.
  void repeat(int count, function_ref<void()> step);

  void move(double inside_weight, double outside_weight);

  /// Trims one side and then the other. They take turns to be first.
  void smooth();

 private:
  [[nodiscard]] argument real(double value) const { return pixel_argument(real_, value); }

  void run(std::string_view kernel, std::initializer_list<argument> own);

  const operation* op_;
  const array_ref* src_;
  volume_extents size_;
  pixel_type real_;
  compiled_program* program_;
  array_ref shapes_;
  array_ref mask_;
  array_ref next_;
  double total_;
  double count_;
  std::optional<term> is_finite_;  // if any pixel is not
  cl_int first_side_ = 0;
};

CLESPAN_DECL contour::contour(const operation& op, const array_ref& src, const term& initial)
    : op_(&op),
      src_(&src),
      size_(op.volume_of(src)),
      real_(op.working_real(src.type, src.type)),
      program_(
          &op.build({&kernels::chan_vese_cl}, macros().type("SRC", src.type).type("REAL", real_))),
      shapes_(upload(op.line(), curvature_shapes(size_.depth > 1), op.name())),
      mask_(op.temporary(pixel_type::uint8, src.extents)),
      next_(op.temporary(pixel_type::uint8, src.extents)),
      total_(real_sum(op, src)),
      count_(static_cast<double>(src.size())) {
  store(op, initial, mask_);
  if (std::isfinite(total_)) return;
  is_finite_ = formula(pixel_type::uint8, "isfinite(a) != 0", {src});
  total_ = real_sum(op, choose(*is_finite_, src, 0));
  count_ = real_sum(op, *is_finite_);
}

CLESPAN_DECL term contour::result() const {
  return is_finite_ ? formula(pixel_type::uint8, "isnan(b) ? 0 : a", {mask_, *src_}) : term(mask_);
}

CLESPAN_DECL void contour::repeat(int count, function_ref<void()> step) {
  // Steps go in pairs, after which the same side is trimmed first. A mask is kept for ever longer,
  // so that it comes again in a cycle of any length.
  array_ref kept;
  int kept_at = 0;
  for (int done = 0; count - done >= 2;) {
    if (count - done >= 4 && done - kept_at >= done / 8) {
      kept = stored(*op_, mask_);
      kept_at = done;
    }
    step();
    step();
    done += 2;
    if (count - done >= 2 && real_sum(*op_, term(mask_) != term(kept)) == 0) {
      count = done + ((count - done) % (done - kept_at));
    }
  }
  if (count % 2 == 1) step();
}

CLESPAN_DECL void contour::move(double inside_weight, double outside_weight) {
  const term counted = is_finite_ ? term(mask_) && *is_finite_ : term(mask_);
  const double count = real_sum(*op_, counted);
  if (count == 0 || count == count_) return;  // there is no contour
  const double sum = real_sum(*op_, choose(counted, *src_, 0));
  const double inside = sum / count;
  const double outside = (total_ - sum) / (count_ - count);
  // Distances are scaled by a power of two, so that their squares neither overflow nor vanish.
  const int magnitude = std::ilogb((std::max)(std::abs(inside), std::abs(outside)));
  const int bound = real_ == pixel_type::float64 ? 1000 : 120;
  const double unit =
      inside == 0 && outside == 0 ? 1 : std::ldexp(1.0, -std::clamp(magnitude, -bound, bound));
  run("move_contour", {reads(*src_), real(inside), real(outside), real(unit), real(inside_weight),
                       real(outside_weight)});
}

CLESPAN_DECL void contour::smooth() {
  for (const cl_int side : {first_side_, 1 - first_side_}) {
    run("smooth_contour", {side, reads(shapes_), static_cast<cl_int>(shapes_.size())});
  }
  first_side_ = 1 - first_side_;
}

CLESPAN_DECL void contour::run(std::string_view kernel, std::initializer_list<argument> own) {
  const std::size_t block = op_->tuning().contour_block;
  const auto width = static_cast<std::size_t>(size_.width);
  const std::size_t blocks = divide_up(width, block);
  std::vector<argument> all{reads(mask_), writes(next_)};
  all.insert(all.end(), own);
  all.insert(all.end(), {size_.width, size_.height, size_.depth, static_cast<cl_uint>(blocks),
                         static_cast<cl_int>(block)});
  op_->run(*program_, kernel, blocks * (mask_.size() / width), all);
  std::swap(mask_, next_);
}

CLESPAN_DECL void morphological_chan_vese(const filter_call& call, int num_iter, int smoothing,
                                          double lambda1, double lambda2, const term& initial) {
  call.user->needs_whole_image();
  const operation& op = call.op;
  if (num_iter < 0 || smoothing < 0) {
    fail<argument_error>({op.name(), ": num_iter is ", num_iter, " and smoothing is ", smoothing,
                          ", but neither may be negative"});
  }
  if (!std::isfinite(lambda1) || !std::isfinite(lambda2)) {
    fail<argument_error>({op.name(), ": lambda1 is ", lambda1, " and lambda2 is ", lambda2,
                          ", but both must be finite"});
  }
  const term first = initial.is_scalar()
                         ? formula(pixel_type::uint8, "((int)a / 5 + (int)b / 5 + (int)c / 5) & 1",
                                   {coordinate_term(0), coordinate_term(1), coordinate_term(2)})
                         : term(call.input("initial", initial)) != 0;
  if (call.src.size() == 0) return;
  contour front(op, call.src, first);
  const int rounds = call.spans(1) ? smoothing : 0;  // a contour on a line has no curvature
  front.repeat(num_iter, [&] {
    front.move(lambda1, lambda2);
    front.repeat(rounds, [&] { front.smooth(); });
  });
  store(op, front.result(), call.dst);
}

}  // namespace clespan::detail
