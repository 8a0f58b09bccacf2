#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include <clespan/kernels/label.hpp>
#include <clespan/ops/filter/border.hpp>

namespace clespan {
namespace detail {

/// The count up to which a pixel type holds every label.
constexpr std::uint64_t most_labels(pixel_type type) {
  const pixel_facts& of = facts(type);
  if (type == pixel_type::float32) return std::uint64_t{1} << 24U;
  if (of.bytes == 8) return (std::numeric_limits<std::uint64_t>::max)();
  return (std::uint64_t{1} << ((8 * of.bytes) - (of.is_signed ? 1 : 0))) - 1;
}

/// Labels the runs of a mask: its unbroken stretches of foreground within a row.
class run_labelling {
 public:
  /// `mask` is a plain buffer with at least one pixel. It is not read again afterwards.
  CLESPAN_HOST_CONTROL run_labelling(const operation& op, const array_ref& mask,
                                     pixel_type label_type)
      : op_(&op),
        size_(op.volume_of(mask)),
        pixels_(mask.size()),
        blocks_(divide_up(pixels_, 32 * scan_block)),
        join_block_(op.tuning().for_cpu ? scan_block : op.tuning().group),
        paint_block_(op.tuning().for_cpu ? 4096 : 4 * op.tuning().group),
        program_(&build(mask.type, label_type)),
        bits_(words(blocks_ * scan_block)),
        runs_(words(2 * blocks_ * scan_block)),
        run_totals_(words(blocks_ + 1)) {
    op.run(*program_, "find_runs", blocks_,
           {reads(mask), pixels_, size_.width, writes(bits_), writes(runs_), writes(run_totals_)});
    scan(run_totals_);
    // For a small mask, spare runs cost less than waiting for the count. They come last and touch
    // nothing, so they change no label.
    const std::uint64_t at_most = (pixels_ + (pixels_ / static_cast<cl_uint>(size_.width))) / 2;
    const bool is_small =
        !op.tuning().for_cpu && at_most <= (std::min)(few_runs, most_labels(label_type));
    run_count_ = is_small ? static_cast<cl_uint>(at_most) : total_of(run_totals_);
    if (run_count_ > most_runs) {
      fail<shape_error>({op.name(), ": the mask has more than ", most_runs, " runs of foreground"});
    }
  }

  /// Each run's label. Throws argument_error if there are more than `label_type` holds.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref name_runs(connectivity neighbours,
                                                         pixel_type label_type) const {
    const std::size_t run_blocks = divide_up(run_count_, scan_block);
    const array_ref parents = words(run_count_);
    const array_ref ranks = words(run_count_);
    const array_ref root_totals = words(run_blocks + 1);
    array_ref names = words(run_count_);
    if (run_count_ == 0) return names;
    op_->run(*program_, "separate_runs", run_blocks, {writes(parents), run_count_});
    op_->run(*program_, "join_runs", blocks_ * scan_block / join_block_,
             {reads(bits_), reads(runs_), reads(run_totals_), size_.width, size_.height,
              static_cast<cl_int>(neighbours == connectivity::box), writes(parents)});
    op_->run(*program_, "rank_roots", run_blocks,
             {reads(parents), run_count_, writes(ranks), writes(root_totals)});
    scan(root_totals);
    op_->run(*program_, "name_runs", divide_up(run_count_, join_block_),
             {writes(parents), run_count_, reads(ranks), reads(root_totals), writes(names)});
    const std::uint64_t most = most_labels(label_type);
    if (const cl_uint objects = run_count_ > most ? total_of(root_totals) : 0; objects > most) {
      fail<argument_error>({op_->name(), ": there are ", objects, " objects, but a dst of ",
                            name_of(label_type), " holds labels up to ", most});
    }
    return names;
  }

  CLESPAN_HOST_CONTROL void paint(const array_ref& names, const array_ref& dst) const {
    op_->run(*program_, "paint_runs", divide_up(dst.bytes(), 16 * paint_block_),
             {reads(bits_), reads(runs_), reads(run_totals_), reads(names), writes(dst), pixels_});
  }

 private:
  static constexpr std::size_t scan_block = 1024;
  static constexpr std::uint64_t few_runs = 600'000;
  static constexpr cl_uint most_runs = 4'294'000'000;  // whole blocks of them still fit 32 bits

  [[nodiscard]] CLESPAN_HOST_CONTROL compiled_program& build(pixel_type mask_type,
                                                             pixel_type label_type) const {
    macros definitions;
    definitions.type("SRC", mask_type).type("DST", label_type).set("SCAN_BLOCK", scan_block);
    definitions.set("JOIN_BLOCK", join_block_).set("PAINT_BLOCK", paint_block_);
    return op_->build({&kernels::scan_cl, &kernels::find_runs_cl, &kernels::components_cl},
                      definitions);
  }

  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref words(std::size_t count) const {
    return op_->temporary(pixel_type::uint32, {count});
  }

  CLESPAN_HOST_CONTROL void scan(const array_ref& totals) const {
    op_->run(*program_, "scan_totals", 1,
             {writes(totals), static_cast<cl_uint>(totals.size() - 1)});
  }

  [[nodiscard]] CLESPAN_HOST_CONTROL cl_uint total_of(const array_ref& totals) const {
    return download<cl_uint>(op_->line(), box_of(totals, {totals.size() - 1}, {1}, op_->name()))[0];
  }

  const operation* op_;
  volume_extents size_;
  std::uint64_t pixels_;
  std::size_t blocks_;
  std::size_t join_block_;
  std::size_t paint_block_;
  compiled_program* program_;
  array_ref bits_;
  array_ref runs_;
  array_ref run_totals_;
  cl_uint run_count_ = 0;
};

CLESPAN_HOST_CONTROL inline void label_components(const operation& op, const array_ref& mask,
                                                  const array_ref& dst, connectivity neighbours) {
  if (mask.size() == 0) return;
  const run_labelling runs(op, mask, dst.type);
  const array_ref names = runs.name_runs(neighbours, dst.type);
  op.write(dst, {}, [&](const array_ref& out) { runs.paint(names, out); });
}

}  // namespace detail

/// Numbers the connected sets of non-zero pixels 1 to n, in the order of each one's first pixel
/// with x fastest; the background is 0. Different non-zero values are not told apart.
/// Throws shape_error if the shapes differ, and argument_error if `dst`'s type cannot hold n.
template <readable Src, writable Dst>
void connected_component_labeling(const Src& src, Dst&& dst,
                                  connectivity neighbours = connectivity::box) {
  detail::require_spatial<Src>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("connected_component_labeling", out);
  detail::label_components(op, detail::matching_input(op, src, dst), out, neighbours);
}

/// As above, into new uint32 labels.
template <readable Src>
[[nodiscard]] auto connected_component_labeling(const Src& src,
                                                connectivity neighbours = connectivity::box) {
  auto dst = detail::create_result<std::uint32_t>("connected_component_labeling", src);
  clespan::connected_component_labeling(src, dst, neighbours);
  return dst;
}

}  // namespace clespan
