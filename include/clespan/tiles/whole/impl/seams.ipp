#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <clespan/tiles/whole/seams.hpp>

namespace clespan::detail {

CLESPAN_DECL void piece_graph::clear() {
  starts_.clear();
  parents_.clear();
  open_.clear();
}

CLESPAN_DECL std::size_t piece_graph::add(const tile_pieces& tile) {
  const std::size_t first = starts_.size();
  for (const std::uint64_t start : tile.starts) {
    parents_.push_back(starts_.size());
    starts_.push_back(start);
  }
  for (const seam& face : tile.faces) add_face(face, first);
  return first;
}

CLESPAN_DECL std::size_t piece_graph::name_pieces(const team& members,
                                                  std::vector<std::uint32_t>& names) {
  const std::size_t own_count = starts_.size();
  const std::vector<std::string> parts = members.gather(bytes_of(pack()), true);
  std::size_t own_first = 0;
  for (std::size_t rank = 0; rank < parts.size(); ++rank) {
    if (rank == members.rank) own_first = starts_.size();
    unpack(values_in<std::uint64_t>(parts[rank]));
  }

  dims roots;
  for (std::size_t piece = 0; piece < parents_.size(); ++piece) {
    if (parents_[piece] == piece) roots.push_back(piece);
  }
  // Pieces of one tile that begin in the same row tie, and are in order already.
  std::sort(roots.begin(), roots.end(), [&](std::size_t a, std::size_t b) {
    return std::tie(starts_[a], a) < std::tie(starts_[b], b);
  });
  std::vector<std::uint32_t> of_root(parents_.size());
  std::uint32_t label = 0;
  for (const std::size_t root : roots) of_root[root] = ++label;
  names.resize(own_count);
  for (std::size_t piece = 0; piece < own_count; ++piece) {
    names[piece] = of_root[root_of(own_first + piece)];
  }
  return roots.size();
}

CLESPAN_DECL std::uint64_t piece_graph::root_of(std::uint64_t piece) {
  while (parents_[piece] != piece) piece = parents_[piece] = parents_[parents_[piece]];
  return piece;
}

CLESPAN_DECL void piece_graph::unite(std::uint64_t a, std::uint64_t b) {
  a = root_of(a);
  b = root_of(b);
  if (starts_[a] == starts_[b] ? b < a : starts_[b] < starts_[a]) std::swap(a, b);
  parents_[b] = a;
}

CLESPAN_DECL void piece_graph::add_face(const seam& face, std::size_t first_piece) {
  std::size_t index = 0;
  while (index < open_.size() && (open_[index].axis != face.axis || open_[index].at != face.at)) {
    ++index;
  }
  if (index == open_.size()) open_.push_back({face.axis, face.at});
  seam& plane = open_[index];
  for (std::size_t side = 0; side < 2; ++side) {
    plane.covered[side] += face.covered[side];
    for (seam_run run : face.runs[side]) {
      run.piece += first_piece;
      plane.runs[side].push_back(run);
    }
  }
  const std::size_t area = volume_[0] * volume_[1] * volume_[2] / volume_[plane.axis];
  if (plane.covered[0] + plane.covered[1] < 2 * area) return;
  join(plane);
  open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(index));
}

CLESPAN_DECL const std::vector<seam_run>& piece_graph::in_order(std::vector<seam_run>& runs) {
  const auto before = [](const seam_run& a, const seam_run& b) { return a.precedes(b); };
  if (!std::is_sorted(runs.begin(), runs.end(), before))
    std::sort(runs.begin(), runs.end(), before);
  return runs;
}

CLESPAN_DECL void piece_graph::join(seam& plane) {
  const std::vector<seam_run>& before = in_order(plane.runs[0]);
  const std::vector<seam_run>& after = in_order(plane.runs[1]);
  // Rows after the plane are compared with `reach_` added, so that no row is negative.
  for (std::uint64_t step = 0; step <= 2 * reach_; ++step) {
    std::size_t first = 0;
    for (const seam_run& run : before) {
      const std::uint64_t row = run.row + step;
      const auto is_passed = [&](const seam_run& other) {
        return other.row + reach_ == row ? other.end + reach_ <= run.begin
                                         : other.row + reach_ < row;
      };
      while (first < after.size() && is_passed(after[first])) ++first;
      for (std::size_t next = first; next < after.size() && after[next].row + reach_ == row &&
                                     after[next].begin < run.end + reach_;
           ++next) {
        unite(run.piece, after[next].piece);
      }
    }
  }
}

CLESPAN_DECL std::vector<std::uint64_t> piece_graph::pack() {
  for (seam& plane : open_) join(plane);
  std::vector<std::uint64_t> words;
  const auto put = [&](std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) words.push_back(value);
  };
  put({starts_.size()});
  for (std::size_t piece = 0; piece < starts_.size(); ++piece) {
    put({starts_[piece], parents_[piece]});
  }
  for (const seam& plane : open_) {
    const std::size_t side = plane.covered[0] == 0 ? 1 : 0;
    if (plane.covered[1 - side] > 0) continue;
    put({plane.axis, plane.at, side, plane.covered[side], plane.runs[side].size()});
    for (const seam_run& run : plane.runs[side]) {
      put({run.row, run.begin, run.end, run.piece});
    }
  }
  clear();
  return words;
}

CLESPAN_DECL void piece_graph::unpack(const std::vector<std::uint64_t>& words) {
  std::size_t at = 0;
  const auto next = [&] { return words[at++]; };
  const std::size_t first = starts_.size();
  for (std::uint64_t left = next(); left > 0; --left) {
    starts_.push_back(next());
    parents_.push_back(first + next());
  }
  while (at < words.size()) {
    seam face{next(), next()};
    const std::size_t side = next();
    face.covered[side] = next();
    face.runs[side].resize(next());
    for (seam_run& run : face.runs[side]) run = {next(), next(), next(), next()};
    add_face(face, first);
  }
}

}  // namespace clespan::detail
