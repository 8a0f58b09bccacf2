#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/array/notes.hpp>
#include <clespan/base/whole.hpp>
#include <clespan/engines/components.hpp>
#include <clespan/expr/typed_numbers.hpp>

namespace clespan::detail {

/// Which pixels belong together.
struct joining {
  explicit joining(connectivity neighbors) : axes(neighbors == connectivity::box ? 3 : 1) {}
  joining(cl_int most_axes, double left_out)
      : axes(most_axes), by_value(true), background(left_out) {}

  cl_int axes;  // the most along which two neighbours lie apart
  bool by_value = false;
  double background = 0;
};

/// Labels the runs of a mask, by kernels/label/find_runs.cl and the files that follow it.
class run_labelling {
 public:
  /// `mask` and `dst` are plain buffers that have pixels, and do not overlap.
  run_labelling(const operation& op, const array_ref& mask, const array_ref& dst,
                std::size_t frames, const joining& rule);

  /// Paints `dst`, and returns the objects before each frame.
  array_ref run();

 private:
  static constexpr std::uint64_t most_runs =
      4'294'000'000;  // whole blocks of them still fit 32 bits

  [[nodiscard]] std::size_t block_pixels() const { return 32 * block_words_; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const {
    return static_cast<std::size_t>(size_[axis]);
  }
  [[nodiscard]] array_ref words(std::size_t count) const {
    return op_->temporary(pixel_type::uint32, {count});
  }

  [[nodiscard]] compiled_program& build() const;

  /// Waits for the number of runs, and makes each its own parent.
  void number_without_gaps();

  [[nodiscard]] std::size_t most_objects_in_a_frame() const;

  /// Whether a pixel can have the value of the background.
  [[nodiscard]] bool has_background() const;

  void require_labels_fit(const array_ref& objects_before) const;

  const operation* op_;
  const array_ref* mask_;
  const array_ref* dst_;
  std::size_t frames_;
  joining rule_;
  std::array<cl_int, 4> size_;
  std::uint64_t pixels_;
  std::size_t block_words_;
  std::size_t blocks_;
  bool in_place_;
  compiled_program* program_;
  array_ref run_totals_;
  array_ref parents_;
  cl_uint run_count_ = 0;  // unless in place
};

CLESPAN_DECL run_labelling::run_labelling(const operation& op, const array_ref& mask,
                                          const array_ref& dst, std::size_t frames,
                                          const joining& rule)
    : op_(&op),
      mask_(&mask),
      dst_(&dst),
      frames_(frames),
      rule_(rule),
      size_(op.squeezed_volume_of(mask)),
      pixels_(mask.size()),
      block_words_(op.tuning().run_block_words),
      blocks_(divide_up(pixels_, block_pixels())),
      in_place_(dst.pixel_bytes() == 4 && pixels_ <= most_runs),
      program_(&build()),
      run_totals_(words(blocks_ + 1)),
      parents_(in_place_ && rule.by_value ? words(pixels_) : dst) {}

CLESPAN_DECL compiled_program& run_labelling::build() const {
  macros definitions;
  definitions.type("SRC", mask_->type).type("DST", dst_->type).set("SCAN_BLOCK", block_words_);
  definitions.set("JOIN_WORDS", op_->tuning().run_join_words).set("HAS_FRAMES", frames_ > 1);
  definitions.set("IN_PLACE", in_place_).set("PLACE", in_place_ ? "uint" : "ulong");
  definitions.set("BY_VALUE", rule_.by_value);
  if (in_place_) definitions.set("WITHOUT_SCAN_TOTALS", 1);
  return op_->build({&kernels::scan_cl, &kernels::find_runs_cl, &kernels::components_cl,
                     &kernels::name_components_cl},
                    definitions);
}

CLESPAN_DECL void run_labelling::number_without_gaps() {
  op_->run(*program_, "scan_totals", 1, {writes(run_totals_), static_cast<cl_uint>(blocks_)});
  run_count_ = download_one<cl_uint>(op_->line(), box_of(run_totals_, {blocks_}, {1}, op_->name()));
  if (run_count_ > most_runs) {
    fail<shape_error>({op_->name(), ": the mask has more than ", most_runs, " runs of foreground"});
  }
  parents_ = words(std::size_t{run_count_} + 1);
  op_->run(*program_, "separate_runs", divide_up(run_count_, block_pixels()),
           {writes(parents_), run_count_});
}

CLESPAN_DECL std::size_t run_labelling::most_objects_in_a_frame() const {
  if (rule_.by_value) return pixels_ / frames_;
  if (rule_.axes == 1) return divide_up(pixels_ / frames_, 2);
  return divide_up(extent(0), 2) * divide_up(extent(1), 2) * divide_up(extent(2) / frames_, 2);
}

CLESPAN_DECL bool run_labelling::has_background() const {
  return visit_pixel_type(mask_->type, [&]<class T>(T) {
    if constexpr (std::integral<T>) {
      return has_value<T>(rule_.background);
    } else {
      return true;
    }
  });
}

CLESPAN_DECL void run_labelling::require_labels_fit(const array_ref& objects_before) const {
  const std::uint64_t most = most_labels(dst_->type);
  const std::vector<cl_uint> before = download<cl_uint>(op_->line(), objects_before);
  for (std::size_t frame = 0; frame < frames_; ++frame) {
    if (const cl_uint objects = before[frame + 1] - before[frame]; objects > most) {
      fail<argument_error>({op_->name(), ": there are ", objects, " objects, but a dst of ",
                            name_of(dst_->type), " holds labels up to ", most});
    }
  }
}

CLESPAN_DECL array_ref run_labelling::run() {
  const std::size_t most_objects = most_objects_in_a_frame();
  const array_ref bits = words(blocks_ * block_words_);
  const array_ref runs = words(2 * bits.size());
  std::vector<argument> arguments({reads(*mask_), pixels_, size_[0], writes(bits), writes(runs),
                                   writes(run_totals_), writes(parents_)});
  if (rule_.by_value) {
    arguments.insert(arguments.end(),
                     {pixel_argument(mask_->type, rule_.background), cl_int{has_background()}});
  }
  op_->run(*program_, "find_runs", blocks_, arguments);
  if (!in_place_) number_without_gaps();
  arguments.assign({reads(bits), std::uint64_t{bits.size()}, reads(runs), reads(run_totals_),
                    size_[0], size_[1], cl_int{rule_.axes > 1}, cl_int{frames_ > 1},
                    writes(parents_)});
  if (rule_.by_value) arguments.insert(arguments.end(), {reads(*mask_), rule_.axes});
  op_->run(*program_, "join_runs", divide_up(bits.size(), op_->tuning().run_join_words), arguments);

  // In a mask, every other pixel of a row starts a run at most.
  const std::size_t most_in_a_block =
      rule_.by_value ? block_pixels() : ((block_pixels() + (block_pixels() / extent(0))) / 2) + 2;
  const auto root_words =
      static_cast<cl_uint>(in_place_ ? (most_in_a_block / 32) + 1 : block_words_);
  const std::size_t root_blocks = in_place_ ? blocks_ : (run_count_ / block_pixels()) + 1;
  const array_ref root_bits = words(root_blocks * root_words);
  const array_ref root_ranks = op_->temporary(pixel_type::uint16, root_bits.extents);
  const array_ref root_totals = words(root_blocks + 1);
  array_ref objects_before = words(frames_ + 1);
  const std::uint64_t frame_pixels = pixels_ / frames_;
  op_->run(*program_, "find_roots", root_blocks,
           {writes(parents_), reads(run_totals_), run_count_, writes(root_bits), writes(root_ranks),
            writes(root_totals), root_words});
  op_->run(*program_, "count_roots", 1,
           {reads(root_bits), reads(root_ranks), writes(root_totals), root_words,
            static_cast<cl_uint>(root_blocks), reads(runs), reads(run_totals_), frame_pixels,
            static_cast<cl_int>(frames_), writes(objects_before)});
  if (most_objects > most_labels(dst_->type)) require_labels_fit(objects_before);
  op_->run(*program_, "paint_runs", blocks_,
           {reads(bits), reads(runs), reads(run_totals_),
            rule_.by_value ? writes(parents_) : reads(parents_), reads(root_bits),
            reads(root_ranks), reads(root_totals), root_words, reads(objects_before), frame_pixels,
            writes(*dst_), pixels_});
  leave_notes(*dst_, {.objects_before = objects_before,
                      .most_objects = most_objects * frames_,
                      .foreground = bits});
  return objects_before;
}

/// Returns the objects before each frame.
CLESPAN_DECL array_ref label_runs(const operation& op, const array_ref& mask, const array_ref& dst,
                                  const joining& rule, std::size_t frames) {
  array_ref objects_before;
  // Where the labels turn out not to fit, `dst` must stay as it was.
  if (dst.type == pixel_type::float32 &&
      mask.size() / (rule.by_value ? 1 : 2) >= most_labels(dst.type)) {
    const array_ref draft = op.temporary(dst.type, dst.extents);
    objects_before = run_labelling(op, mask, draft, frames, rule).run();
    copy_pixels(op.line(), draft, dst, op.name());
    return objects_before;
  }
  const auto fill = [&](const array_ref& out) {
    objects_before = run_labelling(op, mask, out, frames, rule).run();
  };
  write_result(op, dst, dst.type, rounding::toward_zero, fill, {&mask});
  return objects_before;
}

CLESPAN_DECL void label_components(const operation& op, const array_ref& mask, const array_ref& dst,
                                   connectivity neighbors, std::size_t frames) {
  label_runs(op, mask, dst, joining(neighbors), frames);
}

CLESPAN_DECL void label_equal_values(const operation& op, const array_ref& values,
                                     double background, const array_ref& dst, cl_int axes,
                                     std::size_t frames) {
  label_runs(op, values, dst, joining(axes, background), frames);
}

CLESPAN_DECL cl_uint count_components(const operation& op, const array_ref& mask,
                                      const array_ref& dst, connectivity neighbors) {
  if (mask.size() == 0) return 0;
  return download<cl_uint>(op.line(), label_runs(op, mask, dst, joining(neighbors), 1)).back();
}

CLESPAN_DECL array_ref objects_before_each_frame(const array_ref& labels,
                                                 const array_ref& objects_before) {
  dims shape(labels.extents.size(), 1);
  shape[0] = objects_before.size() - 1;
  return {objects_before.memory, objects_before.type, shape};
}

CLESPAN_DECL array_ref joined_labels(const operation& op, const array_ref& labels,
                                     const array_ref& objects_before) {
  if (objects_before.size() == 2 && labels.type == pixel_type::uint32) return labels;
  array_ref joined =
      stored(op, formula(pixel_type::uint32, "a == 0 ? 0 : a + b",
                         {labels, objects_before_each_frame(labels, objects_before)}));
  leave_notes(joined, {.foreground = notes_on(labels).foreground});
  return joined;
}

}  // namespace clespan::detail
