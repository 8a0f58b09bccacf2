#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/engines/label_index.hpp>

namespace clespan::detail {

CLESPAN_DECL void fail_invalid_label(const operation& op) {
  fail<argument_error>({op.name(), ": labels must be from 0 to 4294967295, but one is not"});
}

CLESPAN_DECL void require_label_fits(const operation& op, std::uint64_t highest, pixel_type type) {
  if (highest > most_labels(type)) {
    fail<argument_error>({op.name(), ": the labels reach ", highest, ", but a dst of ",
                          name_of(type), " holds labels up to ", most_labels(type)});
  }
}

CLESPAN_DECL label_index::label_index(const operation& op, const array_ref& labels,
                                      std::string_view argument_name)
    : op_(&op), labels_(op.input(argument_name, labels)) {
  // Dense ids cannot exceed the number of pixels, and seldom come near it.
  const std::uint64_t dense = std::bit_ceil((std::max)(labels.size() + 1, std::size_t{4096}));
  const std::uint64_t guess = (std::min)(dense, std::uint64_t{1} << 22U);
  build(static_cast<cl_uint>(guess / 32), 0);
  if (tree_.highest >= guess) {
    cl_int shift = 0;
    while (tree_.highest >> shift >= dense) shift += 5;
    build(((tree_.highest >> shift) / 32) + 1, shift);
  }
  if (is_sequential()) tree_.shift = -1;
}

CLESPAN_DECL label_index::label_index(const operation& op, const array_ref& labels, cl_uint highest)
    : op_(&op),
      labels_(labels),
      bits_(labels),
      bits_before_(labels),
      tree_{0, -1, 0, highest},
      count_(highest) {}

CLESPAN_DECL array_ref label_index::ids() const {
  if (level_ends_.empty()) {
    array_ref own = op_->temporary(pixel_type::uint32, {count_ + 1});
    store(*op_, index_term(), own);
    return own;
  }
  const array_ref all = op_->temporary(pixel_type::uint32, {tree_.inner_bits + count_ + 1});
  for (std::size_t level = 1; level < level_ends_.size(); ++level) {
    const auto first = static_cast<cl_uint>(level_ends_[level - 1]);
    const auto end = static_cast<cl_uint>(level_ends_[level]);
    op_->run(program(), "list_ids", divide_up(end - first, words_per_group()),
             arguments({first, end, writes(all)}));
  }
  return op_->input("ids", box_of(all, {tree_.inner_bits}, {count_ + 1}, op_->name()));
}

CLESPAN_DECL array_ref label_index::areas() const {
  array_ref counts = op_->zeros(pixel_type::uint64, count_ + 1);
  add_areas(counts);
  return counts;
}

CLESPAN_DECL void label_index::add_areas(const array_ref& counts) const {
  op_->run(program(4, counts.pixel_bytes() / 4), "count_areas", groups(4),
           arguments({reads(labels_), pixels(), writes(counts)}));
}

CLESPAN_DECL array_ref label_index::first_pixels() const {
  constexpr std::uint64_t most_at_once = std::uint64_t{1} << 31U;  // for 32-bit atomics
  array_ref firsts = op_->temporary(pixel_type::int64, {count_ + 1});
  if (pixels() == 0) store(*op_, -1, firsts);
  for (std::uint64_t start = 0; start < pixels(); start += most_at_once) {
    const std::uint64_t count = (std::min)(pixels() - start, most_at_once);
    const array_ref found = op_->zeros(pixel_type::uint32, count_ + 1);
    op_->run(program(), "find_first_pixels", divide_up(count, pixels_per_group(4)),
             arguments({reads(labels_), start, count, writes(found)}));
    const term here = formula(pixel_type::int64, "a == 0 ? -1L : (long)(b + ~a)", {found, start});
    store(*op_, start == 0 ? here : choose(term(firsts) < 0, here, firsts), firsts);
  }
  return firsts;
}

CLESPAN_DECL array_ref label_index::numbers_by(const array_ref& firsts) const {
  const array_ref marks = op_->zeros(pixel_type::uint32, divide_up(labels_.size(), 32));
  op_->run(program(), "mark_first_pixels", divide_up(count_ + 1, words_per_group()),
           {reads(firsts), std::uint64_t{count_ + 1}, writes(marks)});
  const array_ref marks_before = op_->temporary(pixel_type::uint32, {marks.size() + 1});
  prefix_sums(*op_, formula(pixel_type::uint32, "popcount(a)", {marks}))
      .write_offsets(marks_before);
  return stored(*op_,
                formula(pixel_type::uint32,
                        "a == 0 || b < 0 ? 0 : d[b / 32] + popcount(c[b / 32] << (31 - b % 32))",
                        {index_term(), firsts, table_term(marks), table_term(marks_before)}));
}

CLESPAN_DECL array_ref label_index::at_ends(std::span<const bool> axes) const {
  array_ref flags = op_->zeros(pixel_type::uint32, count_ + 1);
  flag_ends(axes, flags);
  return flags;
}

CLESPAN_DECL void label_index::flag_ends(std::span<const bool> axes, const array_ref& flags) const {
  const dims strides = dense_strides(labels_.extents);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const std::uint64_t extent = labels_.extents[axis];
    if (!axes[axis] || extent <= 1) continue;
    const std::uint64_t face = pixels() / extent;
    op_->run(
        program(), "flag_faces", divide_up(face, words_per_group()),
        arguments({reads(labels_), face, std::uint64_t{strides[axis]}, extent, writes(flags)}));
  }
}

CLESPAN_DECL void label_index::paint(const term& by_rank, const array_ref& dst) const {
  const array_ref values = op_->temporary(dst.type, {count_ + 1});
  store(*op_, by_rank, values);
  const auto fill = [&](const array_ref& out) {
    op_->run(program(dst.pixel_bytes()), "paint_objects", groups(dst.pixel_bytes()),
             arguments({reads(labels_), pixels(), reads(values), writes(out)}));
  };
  write_result(*op_, dst, dst.type, rounding::toward_zero, fill, {&labels_});
}

CLESPAN_DECL array_ref label_index::ranks() const {
  if (is_sequential() && labels_.type == pixel_type::uint32) return labels_;
  array_ref image = op_->temporary(pixel_type::uint32, labels_.extents);
  paint(index_term(), image);
  return image;
}

CLESPAN_DECL std::vector<argument> label_index::arguments(
    std::initializer_list<argument> own) const {
  std::vector<argument> all(own);
  all.insert(all.end(), {reads(bits_), reads(bits_before_), tree_argument()});
  return all;
}

CLESPAN_DECL compiled_program& label_index::program(std::size_t value_bytes,
                                                    std::size_t area_words) const {
  macros definitions;
  definitions.set("AREA_WORDS", area_words);
  definitions.type("LABEL", labels_.type).type("VALUE", integer_type(value_bytes, false));
  definitions.set("LABEL_PACK", lanes(value_bytes) * labels_.pixel_bytes());
  definitions.set("VALUE_PACK", lanes(value_bytes) * value_bytes);
  definitions.set("PACKS_PER_ITEM", packs_per_item()).set("WORDS_PER_GROUP", words_per_group());
  return op_->build({&kernels::label_rank_cl, &kernels::label_index_cl, &kernels::label_objects_cl},
                    definitions);
}

CLESPAN_DECL void label_index::build(cl_uint roots, cl_int root_shift) {
  tree_ = {roots, root_shift, 0, 0};
  level_ends_ = {0};
  for (cl_int shift = root_shift;; shift -= 5) {
    const std::size_t words = std::size_t{roots} + tree_.inner_bits;
    const std::size_t known = level_ends_.back();
    bits_ = extended(bits_, known, words);
    bits_before_ = extended(bits_before_, known, words + 4);  // the total, then the report
    level_ends_.push_back(words);
    op_->run(program(), "mark_ids", (std::max)(groups(4), std::size_t{1}),
             {reads(pixels() > 0 ? labels_ : bits_), pixels(), shift, writes(bits_),
              writes(bits_before_), tree_argument(), static_cast<cl_uint>(words + 1)});
    prefix_sums(*op_, formula(pixel_type::uint32, "popcount(a)", {bits_}))
        .write_offsets(bits_before_);
    const auto found =
        download<cl_uint>(op_->line(), box_of(bits_before_, {words}, {4}, op_->name()));
    if (found[3] != 0) fail_invalid_label(*op_);
    if (found[0] == UINT32_MAX) {
      fail<argument_error>({op_->name(), ": there are more than 4294967293 objects"});
    }
    tree_.highest = found[1];
    has_background_ = found[2] != 0;
    count_ = found[0] - tree_.inner_bits - 1;
    if (shift == 0) return;
    tree_.inner_bits = found[0];
  }
}

CLESPAN_DECL array_ref label_index::extended(const array_ref& table, std::size_t kept,
                                             std::size_t size) const {
  array_ref longer = op_->zeros(pixel_type::uint32, size);
  if (kept > 0) {
    copy_pixels(op_->line(), box_of(table, {0}, {kept}, op_->name()),
                box_of(longer, {0}, {kept}, op_->name()), op_->name());
  }
  return longer;
}

}  // namespace clespan::detail
