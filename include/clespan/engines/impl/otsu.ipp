#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/array/notes.hpp>
#include <clespan/engines/otsu.hpp>
#include <clespan/engines/pixel_keys.hpp>
#include <clespan/kernels/reduce.hpp>
#include <clespan/kernels/threshold.hpp>

namespace clespan::detail {

/// The steps of kernels/threshold/otsu_plan.cl, for some frames of one type.
class otsu_search {
 public:
  static constexpr std::size_t plan_words = 296;
  static constexpr std::size_t table_words = 4096;

  otsu_search(const operation& op, pixel_type type, std::size_t frames);

  /// Each frame has `size` of the `values`, whose finite range is its own.
  void begin(const array_ref& values, std::uint64_t first_frame, std::uint64_t size,
             const array_ref& levels) const {
    op_->run(*program_, "begin_otsu", frames_,
             {reads(values), first_frame * size, size, writes(plans), writes(tables),
              writes(levels), first_frame});
  }

  /// For each frame, a few values with its finite range.
  [[nodiscard]] array_ref extremes_of(const array_ref& src, std::size_t frames) const;

  void count(const array_ref& src, std::uint64_t first_frame, std::uint64_t size) const;

  void decide(const array_ref& levels, std::uint64_t first_frame) const {
    op_->run(*program_, "weigh_splits", frames_,
             {writes(plans), writes(tables), writes(levels), first_frame});
  }

  array_ref plans;
  array_ref tables;

 private:
  /// The pixels of a frame that one work-group takes.
  [[nodiscard]] std::uint64_t share_of(std::uint64_t size) const;

  const operation* op_;
  pixel_type type_;
  std::size_t frames_;
  compiled_program* program_;
};

CLESPAN_DECL otsu_search::otsu_search(const operation& op, pixel_type type, std::size_t frames)
    : plans(op.temporary(pixel_type::uint64, {frames * plan_words})),
      tables(op.temporary(pixel_type::uint64, {frames * table_words})),
      op_(&op),
      type_(type),
      frames_(frames),
      program_(&op.build({&kernels::keys_cl, &kernels::otsu_plan_cl, &kernels::otsu_count_cl,
                          &kernels::otsu_variance_cl, &kernels::otsu_splits_cl},
                         macros().type("SRC", type).set("LOCAL_WORDS", op.tuning().otsu_words))) {}

CLESPAN_DECL std::uint64_t otsu_search::share_of(std::uint64_t size) const {
  constexpr std::uint64_t step = 8192;
  const kernel_tuning& tuning = op_->tuning();
  const std::uint64_t filling = divide_up(size * frames_, step * 2 * tuning.compute_units) * step;
  return std::min<std::uint64_t>(filling, tuning.otsu_group_bytes / facts(type_).bytes);
}

CLESPAN_DECL array_ref otsu_search::extremes_of(const array_ref& src, std::size_t frames) const {
  const std::uint64_t size = src.size() / frames;
  const std::uint64_t share = share_of(size);
  const std::size_t parts = divide_up(size, share);
  array_ref extremes = op_->temporary(type_, {2 * parts * frames});
  op_->run(*program_, "find_extremes", parts * frames,
           {reads(src), size, share, static_cast<cl_uint>(parts), writes(extremes)});
  return extremes;
}

CLESPAN_DECL void otsu_search::count(const array_ref& src, std::uint64_t first_frame,
                                     std::uint64_t size) const {
  if (size == 0) return;
  const std::uint64_t share = share_of(size);
  const std::size_t parts = divide_up(size, share);
  op_->run(*program_, "count_for_otsu", parts * frames_,
           {reads(src), first_frame * size, size, share, static_cast<cl_uint>(parts), reads(plans),
            writes(tables)});
}

CLESPAN_DECL array_ref otsu_levels(const operation& op, const array_ref& src, std::size_t frames) {
  constexpr std::size_t most_at_once = 256;  // since each frame takes a table
  constexpr std::size_t few_pixels = 8192;   // for one work-group
  dims shape(src.extents.size(), 1);
  shape[0] = frames;
  array_ref levels = op.temporary(src.type, shape);
  if (src.size() == 0) {
    fill_with_zeros(op.line(), levels);
    return levels;
  }
  const std::uint64_t size = src.size() / frames;
  array_ref extremes = frames == 1 ? notes_on(src).extremes : array_ref();
  if (size <= few_pixels) extremes = src;
  for (std::size_t first = 0; first < frames; first += most_at_once) {
    const otsu_search search(op, src.type, (std::min)(most_at_once, frames - first));
    if (!extremes.memory) extremes = search.extremes_of(src, frames);
    search.begin(extremes, first, extremes.size() / frames, levels);
    for (int pass = src.pixel_bytes() == 1 ? 1 : 0; pass < 2; ++pass) {
      search.count(src, first, size);
      search.decide(levels, first);
    }
  }
  return levels;
}

CLESPAN_DECL std::vector<threshold_level> download_levels(const stream& line,
                                                          const array_ref& levels) {
  std::vector<std::uint64_t> words(divide_up(levels.bytes(), 8));
  download_into(words.data(), line, levels);
  const std::size_t width = 8 * levels.pixel_bytes();
  std::vector<threshold_level> found;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::uint64_t bits =
        (words[i * width / 64] >> (i * width % 64)) & (UINT64_MAX >> (64 - width));
    found.push_back(level_at_key(levels.type, key_of_bits(levels.type, bits)));
  }
  return found;
}

/// The first of the best splits between bins of one width.
CLESPAN_DECL std::size_t otsu_split(const pixel_counts& counts) {
  double all = 0;
  double sum = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    all += static_cast<double>(counts[bin]);
    sum += static_cast<double>(counts[bin]) * static_cast<double>(bin);
  }
  std::size_t best = 0;
  double greatest = 0;
  double below = 0;
  double below_sum = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    below += static_cast<double>(counts[bin]);
    below_sum += static_cast<double>(counts[bin]) * static_cast<double>(bin);
    if (counts[bin] == 0 || below == all) continue;
    const double gap = ((sum - below_sum) / (all - below)) - (below_sum / below);
    if (const double variance = below * (all - below) * (gap * gap); variance > greatest) {
      greatest = variance;
      best = bin;
    }
  }
  return best;
}

CLESPAN_DECL threshold_level otsu_level(const stream& line, const counted_image& image,
                                        threshold_bins bins) {
  const auto& [least, greatest] = image.finite_range;
  if (image.is_flat()) return {least.real, least};
  if (bins == threshold_bins::clesperanto ||
      (bins == threshold_bins::scikit_image && !image.has_few_values())) {
    return level_in_fixed_bins(image, bins, otsu_split);
  }
  const array_ref level = allocate(line, image.type, {1}, image.name);
  const operation op(image.name, level);
  otsu_search search(op, image.type, 1);
  const array_ref ends = op.temporary(image.type, {2});
  store(op, choose(index_term() == 0, convert(least, image.type), convert(greatest, image.type)),
        ends);
  search.begin(ends, 0, 2, level);
  // A plan starts with its stage, which is 0 at the end.
  for (auto plan = download<std::uint64_t>(line, search.plans); plan[0] != 0;
       plan = download<std::uint64_t>(line, search.plans)) {
    const auto count = [&](const operation& on_tile, const array_ref& src) {
      otsu_search part(on_tile, src.type, 1);
      part.plans = upload(on_tile.line(), plan, on_tile.name());
      fill_with_zeros(on_tile.line(), part.tables);
      part.count(src, 0, src.size());
      return part.tables;
    };
    search.tables = upload(line, image.count(otsu_search::table_words, count), image.name);
    search.decide(level, 0);
  }
  return download_levels(line, level).front();
}

}  // namespace clespan::detail
