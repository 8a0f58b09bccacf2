#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/tiles/scratch/scratch_volume.hpp>

namespace clespan::detail {

CLESPAN_DECL scratch_volume::scratch_volume(std::string_view name, pixel_type type,
                                            const dims& extents, const tile_options& options,
                                            std::shared_ptr<const team> members, std::size_t copies)
    : type_(type),
      extents_(extents),
      members_(std::move(members)),
      files_(name, options, *members_, copies * most_packed_bytes(dense_bytes(extents, 1), type)) {
  while (axis_ < 2 && in_three_axes(box_over(extents)).extents[axis_] == 1) ++axis_;
}

CLESPAN_DECL auto scratch_volume::touching(const box& place) const
    -> std::vector<part_index::const_iterator> {
  std::vector<part_index::const_iterator> found;
  const std::size_t begin = place.origin[axis_];
  const auto end = parts_.lower_bound(begin + place.extents[axis_]);
  for (auto each = parts_.lower_bound(begin - (std::min)(begin, longest_)); each != end; ++each) {
    if (intersect(each->second.place, place)) found.emplace_back(each);
  }
  return found;
}

CLESPAN_DECL void scratch_volume::show(const std::shared_ptr<const packed_box>& packed) {
  for (const auto& older : touching(packed->place)) {
    std::vector<box> rest;
    append_difference(older->second.place, packed->place, rest);
    for (const box& place : rest)
      parts_.insert({place.origin[axis_], {place, older->second.packed}});
    parts_.erase(older);
  }
  parts_.insert({packed->place.origin[axis_], {packed->place, packed}});
  longest_ = (std::max)(longest_, packed->place.extents[axis_]);
}

CLESPAN_DECL void scratch_volume::write(const operation& op, const box& part,
                                        const array_ref& pixels) {
  const auto packed = std::make_shared<packed_box>(pack(op, pixels, in_three_axes(part), files_));
  packed->rank = members_->rank;
  const std::lock_guard lock(mutex_);
  own_.push_back(packed);
  show(packed);
}

CLESPAN_DECL void scratch_volume::read_into(const operation& op, const box& part,
                                            const array_ref& pixels) const {
  const box place = in_three_axes(part);
  std::vector<visible_part> sources;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& each : touching(place)) sources.push_back(each->second);
  }
  unpacker filler(op, pixels, place, files_);
  for (const auto& [visible, packed] : sources) filler.add(*packed, overlap_of(visible, place));
  filler.flush();
}

CLESPAN_DECL array_ref scratch_volume::read(const operation& op, const box& part) const {
  array_ref pixels = op.temporary(type_, part.extents);
  read_into(op, part, pixels);
  return pixels;
}

CLESPAN_DECL void scratch_volume::publish() {
  members_->together([&] { files_.share(); });
  std::vector<std::uint64_t> words;
  for (; published_ < own_.size(); ++published_) {
    const packed_box& each = *own_[published_];
    words.insert(words.end(), {each.rank, each.start, each.bytes});
    append_box(each.place, words);
  }
  words = gather_values(*members_, words);
  for (std::size_t at = 0; at < words.size(); at += 9) {
    if (words[at] == members_->rank) continue;
    show(std::make_shared<packed_box>(
        packed_box{box_in(&words[at + 3], 3), words[at], words[at + 1], words[at + 2]}));
  }
  std::erase_if(own_, [&](const std::shared_ptr<const packed_box>& each) {
    const bool is_hidden = each.use_count() == 1;
    if (is_hidden) files_.give_back(each->start, each->bytes);
    return is_hidden;
  });
  published_ = own_.size();
}

}  // namespace clespan::detail
