#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <clespan/engines/label_index.hpp>
#include <clespan/engines/sort.hpp>
#include <clespan/kernels/measure.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/relations.hpp>

namespace clespan::detail {

/// One label image. Its vectors are by rank, and so start with the background.
struct ranked_labels {
  ranked_labels(const operation& op, const array_ref& labels) {
    const label_index index(op, labels);
    ranks = index.ranks();
    ids = download_numbers(op, index.ids());
    areas = download_numbers(op, index.areas());
  }

  array_ref ranks;
  std::vector<double> ids;
  std::vector<double> areas;
};

struct object_overlap {
  std::uint32_t rank = 0;
  std::uint32_t other = 0;
  std::uint64_t pixels = 0;

  [[nodiscard]] double iou(const ranked_labels& own, const ranked_labels& others) const {
    const auto shared = static_cast<double>(pixels);
    return pixels == 0 ? 0 : shared / (own.areas[rank] + others.areas[other] - shared);
  }
};

/// In no order.
CLESPAN_DECL std::vector<object_overlap> overlaps_of(const operation& op, const ranked_labels& own,
                                                     const ranked_labels& others) {
  if (own.ids.size() == 1 || others.ids.size() == 1) return {};
  compiled_program& program = op.build({&kernels::overlaps_cl}, measure_tiles::definitions());
  const array_ref ranks = squeezed(own.ranks);
  const std::uint64_t rows = ranks.size() / ranks.extents.back();
  for (std::size_t slots = std::bit_ceil(2 * (own.ids.size() + others.ids.size()));; slots *= 4) {
    if (slots > std::size_t{1} << 31U)
      fail<argument_error>({op.name(), ": too many pairs of objects overlap"});
    const array_ref pairs = op.zeros(pixel_type::uint32, 4 * slots);
    const array_ref is_full = op.zeros(pixel_type::uint32, 1);
    op.run(program, "count_overlaps",
           measure_tiles::count({static_cast<std::size_t>(rows), ranks.extents.back()}),
           {reads(ranks), reads(others.ranks), op.volume_of(ranks).width, rows, writes(pairs),
            static_cast<cl_uint>(slots - 1), writes(is_full)});
    if (download_one<cl_uint>(op.line(), is_full) != 0) continue;
    std::vector<object_overlap> found = download<object_overlap>(op.line(), pairs);
    std::erase_if(found, [](const object_overlap& slot) { return slot.pixels == 0; });
    return found;
  }
}

/// By rank, each object's greatest overlap.
CLESPAN_DECL std::vector<object_overlap> best_overlaps(const operation& op,
                                                       const ranked_labels& own,
                                                       const ranked_labels& others) {
  std::vector<object_overlap> best(own.ids.size());
  for (const object_overlap& pair : overlaps_of(op, own, others)) {
    object_overlap& kept = best[pair.rank];
    if (pair.pixels > kept.pixels || (pair.pixels == kept.pixels && pair.other < kept.other))
      kept = pair;
  }
  return best;
}

CLESPAN_DECL table table_of_labels(const ranked_labels& labels) {
  table out;
  out.add("label", {labels.ids.begin() + 1, labels.ids.end()});
  return out;
}

CLESPAN_DECL table label_overlaps(call& call, const term& other) {
  call.needs_whole_image();
  const ranked_labels others(call.op, call.input_like_src("other", other));
  const ranked_labels own(call.op, call.src());
  std::vector<object_overlap> pairs = overlaps_of(call.op, own, others);
  std::sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) {
    return std::pair(a.rank, a.other) < std::pair(b.rank, b.other);
  });
  std::array<std::vector<double>, 4> columns;
  for (const object_overlap& pair : pairs) {
    columns[0].push_back(own.ids[pair.rank]);
    columns[1].push_back(others.ids[pair.other]);
    columns[2].push_back(static_cast<double>(pair.pixels));
    columns[3].push_back(pair.iou(own, others));
  }
  table out;
  out.add("label", columns[0])
      .add("other", columns[1])
      .add("pixels", columns[2])
      .add("iou", columns[3]);
  return out;
}

CLESPAN_DECL table find_parents(call& call, const term& parents) {
  call.needs_whole_image();
  const ranked_labels holders(call.op, call.input_like_src("parents", parents));
  const ranked_labels children(call.op, call.src());
  const std::vector<object_overlap> best = best_overlaps(call.op, children, holders);
  std::vector<double> ids;
  std::vector<double> shares;
  for (std::size_t rank = 1; rank < best.size(); ++rank) {
    ids.push_back(holders.ids[best[rank].other]);
    shares.push_back(static_cast<double>(best[rank].pixels) / children.areas[rank]);
  }
  return std::move(table_of_labels(children).add("parent", ids).add("share_in_parent", shares));
}

CLESPAN_DECL table count_children(call& call, const term& children) {
  call.needs_whole_image();
  const ranked_labels held(call.op, call.input_like_src("children", children));
  const ranked_labels parents(call.op, call.src());
  std::vector<double> counts(parents.ids.size());
  for (const object_overlap& pair : best_overlaps(call.op, held, parents)) ++counts[pair.other];
  return std::move(table_of_labels(parents).add("children", {counts.begin() + 1, counts.end()}));
}

CLESPAN_DECL table link_objects(call& call, const link_options& options) {
  call.needs_whole_image();
  if (std::isnan(options.min_overlap) || options.min_overlap < 0 || options.min_overlap > 1) {
    fail<argument_error>(
        {call.op.name(), ": min_overlap is ", options.min_overlap, ", but must be from 0 to 1"});
  }
  std::array<std::vector<double>, 5> columns;
  std::optional<ranked_labels> before;
  std::vector<std::size_t> tracks;      // of the frame before, by rank
  std::vector<std::size_t> parents{0};  // by track
  for (std::size_t frame = 0; frame < call.frames(); ++frame) {
    ranked_labels now(call.op, call.frame_of(call.src(), frame));
    std::vector<object_overlap> best =
        before ? best_overlaps(call.op, now, *before) : std::vector<object_overlap>(now.ids.size());
    std::vector<std::size_t> successors(tracks.size() + 1);
    for (object_overlap& pair : best) {
      if (before && pair.iou(now, *before) < options.min_overlap) pair = {};
      ++successors[pair.other];
    }
    std::vector<std::size_t> own_tracks(now.ids.size());
    for (std::size_t rank = 1; rank < now.ids.size(); ++rank) {
      const std::uint32_t previous = best[rank].other;
      const bool goes_on = previous != 0 && successors[previous] == 1;
      own_tracks[rank] = goes_on ? tracks[previous] : parents.size();
      if (!goes_on) parents.push_back(previous != 0 ? tracks[previous] : 0);
      columns[0].push_back(static_cast<double>(frame));
      columns[1].push_back(now.ids[rank]);
      columns[2].push_back(before ? before->ids[previous] : 0);
      columns[3].push_back(static_cast<double>(own_tracks[rank]));
      columns[4].push_back(static_cast<double>(parents[own_tracks[rank]]));
    }
    tracks = std::move(own_tracks);
    before = std::move(now);
  }
  table out;
  out.add("frame", columns[0]).add("label", columns[1]).add("previous", columns[2]);
  out.add("track", columns[3]).add("parent_track", columns[4]);
  return out;
}

}  // namespace clespan::detail
