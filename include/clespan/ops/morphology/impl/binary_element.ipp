#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <clespan/engines/bit_runs.hpp>
#include <clespan/engines/components.hpp>
#include <clespan/ops/morphology/binary_element.hpp>
#include <clespan/ops/morphology/impl/steps.hpp>

namespace clespan::detail {

/// `values`, which broadcast to the user's shape, as bits in the shape of the call's `src`.
CLESPAN_DECL bit_mask packed_like_src(const filter_call& call, const term& values) {
  if (!bit_mask::holds(call.src))
    fail<shape_error>({call.op.name(), ": the array is too large for its width"});
  return {call.op, call.src, formula(pixel_type::uint8, "a != 0", {values}), call.user->extents()};
}

CLESPAN_DECL void unpack_result(const filter_call& call, const bit_mask& bits) {
  call.write_as(pixel_type::uint8, rounding::toward_zero,
                [&](const array_ref& out) { bits.unpack(out); });
}

/// Repeated erosions and dilations with one element, mask and border.
class binary_iteration {
 public:
  /// `mask` is a number if there is none. Progress is shared among the `phases`.
  binary_iteration(const filter_call& call, const element_data& element, const term& mask,
                   const binary_options& options, int phases)
      : call_(&call),
        options_(&options),
        runs_(placed_runs(call, element)),
        mask_(mask),
        iterations_(options.iterations.value(call.op.name())),
        phases_(phases) {
    if (!mask.is_scalar()) open_ = packed_like_src(call, mask).words();
  }

  /// The next phase: all iterations of a dilation, or else of an erosion.
  void run(bit_mask& bits, bool dilates) {
    const bit_stepper stepper(call_->op, bits.size(), dilates ? mirrored_runs(runs_) : runs_,
                              {dilates, dilates, options_->border_value.value_or(!dilates)});
    const bool is_endless = iterations_ == until_stable;
    // The host looks ever more seldom, and not at all if there are few steps.
    const bool looks = iterations_ > most_steps_unseen;
    std::int64_t last = is_endless ? INT64_MAX : iterations_;
    array_ref now = bits.words();
    array_ref landmark = now;  // moves on at powers of two, so that any cycle comes back to it
    std::int64_t landmark_step = 0;
    for (std::int64_t done = 0; done < last;) {
      const std::int64_t batch = (std::min)({done + 1, most_steps_unseen, last - done});
      array_ref before;
      for (std::int64_t step = 0; step < batch; ++step) {
        before = now;
        now = stepper.step(before, open_.memory ? &open_ : nullptr);
      }
      done += batch;
      if (done == last) break;
      report(
          static_cast<double>(done) /
          static_cast<double>(is_endless ? done + bits.size()[0] + bits.size()[1] : iterations_));
      if (!looks) continue;
      const auto [is_stable, has_returned] = stepper.equals(now, before, landmark);
      if (is_stable) break;
      if (has_returned && is_endless) refuse_cycle();
      if (has_returned) last = done + ((last - done) % (done - landmark_step));
      if (is_endless) flood(stepper, now);
      if (done >= 2 * landmark_step) {
        landmark = now;
        landmark_step = done;
      }
    }
    bits.set_words(now);
    report(1);
    ++phases_done_;
  }

 private:
  static constexpr std::int64_t most_steps_unseen = 32;

  void report(double share) const {
    report_progress(call_->op, *options_, (phases_done_ + share) / phases_);
  }

  [[noreturn]] void refuse_cycle() const {
    fail<argument_error>({call_->op.name(),
                          ": iterations is until_stable, but the pixels repeat in a cycle, as the "
                          "element lacks its centre"});
  }

  /// What reaches a connected part of the mask fills it in the end, however it winds.
  void flood(const bit_stepper& stepper, const array_ref& words) {
    const std::optional<connectivity> neighbors = stepper.neighbors();
    if (!neighbors || !open_.memory) return;
    const operation& op = call_->op;
    if (!labels_.memory) {
      const array_ref is_open = op.temporary(pixel_type::uint8, call_->user->extents());
      store(op, mask_ != 0, is_open);
      labels_ = op.temporary(pixel_type::uint32, call_->src.extents);
      parts_ = count_components(op, squeezed(is_open), labels_, *neighbors);
    }
    stepper.flood(words, open_, labels_, parts_);
  }

  const filter_call* call_;
  const binary_options* options_;
  run_list runs_;
  term mask_;
  int iterations_;
  int phases_;
  int phases_done_ = 0;
  array_ref open_;    // the words of the mask
  array_ref labels_;  // of its parts, once they are needed
  std::size_t parts_ = 0;
};

CLESPAN_DECL void binary_by_element(const filter_call& call, morphology what,
                                    const element_data& element, const term& mask,
                                    const binary_options& options) {
  const operation& op = call.op;
  require_flat(op, element);
  const int iterations = options.iterations.value(op.name());
  if (iterations < 1) {
    fail<argument_error>(
        {op.name(), ": iterations is ", iterations, ", but must be at least 1, or until_stable"});
  }
  if (!mask.is_scalar()) {
    dims expected = call.user->extents();
    if (call.user->has_frames() && !mask.node().has_frames) expected[0] = 1;  // one for all frames
    require_shape(op.name(), "mask", mask.extents(), expected);
  }
  if (iterations == until_stable) {
    call.user->needs_whole_image();
  } else {
    declare_reach(call, element, border::constant,
                  static_cast<double>(iterations) * steps_in(what));
  }
  if (call.src.size() == 0) return;
  bit_mask bits = packed_like_src(call, call.user->src());
  binary_iteration steps(call, element, mask, options, steps_in(what));
  const bool dilates = what == morphology::dilate || what == morphology::close;
  steps.run(bits, dilates);
  if (steps_in(what) == 2) steps.run(bits, !dilates);
  unpack_result(call, bits);
}

CLESPAN_DECL void propagate_by_element(const filter_call& call, const term& mask,
                                       const element_data& element,
                                       const propagation_options& options) {
  binary_by_element(call, morphology::dilate, element, mask,
                    {until_stable, {}, options.border_value, options.progress, options.cancel});
}

// The outside erodes a full image, through the zeros.
CLESPAN_DECL void fill_holes_by_element(const filter_call& call, const element_data& element,
                                        const fill_holes_options& options) {
  require_flat(call.op, element);
  call.user->needs_whole_image();
  const term image = call.user->src();
  if (call.src.size() <= 1) {  // no axis counts, but a lone pixel is no hole
    store(call.op, term(call.src) != 0, call.dst);
    return;
  }
  element_data facing = element;
  facing.runs = mirrored_runs(element.runs);
  bit_mask bits = packed_like_src(call, formula(pixel_type::uint8, "1", {image}));
  const binary_options endless{until_stable, {}, false, options.progress, options.cancel};
  binary_iteration(call, facing, image == 0, endless, 1).run(bits, false);
  unpack_result(call, bits);
}

CLESPAN_DECL void hit_or_miss(const filter_call& call, const element_data& hit,
                              const element_data& miss) {
  require_flat(call.op, hit);
  require_flat(call.op, miss);
  element_data both = hit;
  both.runs.insert(both.runs.end(), miss.runs.begin(), miss.runs.end());
  declare_reach(call, both, border::constant);
  if (call.src.size() == 0) return;
  bit_mask bits = packed_like_src(call, call.user->src());
  array_ref found = bit_stepper(call.op, bits.size(), placed_runs(call, hit), {false, false, false})
                        .step(bits.words());
  if (!miss.runs.empty()) {
    found = bit_stepper(call.op, bits.size(), placed_runs(call, miss), {true, false, false})
                .step(bits.words(), &found, &found);
  }
  bits.set_words(found);
  unpack_result(call, bits);
}

}  // namespace clespan::detail
