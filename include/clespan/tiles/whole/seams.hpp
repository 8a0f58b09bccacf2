#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include <clespan/base/light_vector.hpp>
#include <clespan/base/sort.hpp>
#include <clespan/tiles/whole/team.hpp>

namespace clespan::detail {

/// A stretch of foreground in one row of a tile's face, in the coordinates of the volume.
struct seam_run {
  std::uint64_t row;
  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t piece;

  [[nodiscard]] bool precedes(const seam_run& other) const {
    return row == other.row ? begin < other.begin : row < other.row;
  }
};

/// A plane between tiles: it lies before the index `at` of `axis`.
struct seam {
  std::size_t axis = 0;
  std::size_t at = 0;
  std::array<light_vector<seam_run>, 2> runs{};  // before and after the plane
  std::array<std::size_t, 2> covered{};          // how many pixels of each side are known
};

/// What labelling one tile found. Its pieces, the objects within it, are numbered from 0.
struct tile_pieces {
  /// Places in the volume's raster order that sort pieces as their first pixels do. Pieces of one
  /// tile may tie, and are then in order already.
  std::vector<std::uint64_t> starts;
  light_vector<seam> faces;
};

/// Joins the pieces of all tiles into objects. Two pixels that touch and lie in different tiles are
/// on opposite sides of some seam, so faces suffice for edges and corners too, in any tiling.
class piece_graph {
 public:
  /// `volume` has three axes.
  piece_graph(dims volume, bool diagonal) : volume_(std::move(volume)), reach_(diagonal ? 1 : 0) {}

  void clear() {
    starts_.clear();
    parents_.clear();
    open_.clear();
  }

  /// Returns the number that the tile's first piece gets. A seam is dropped once it is complete.
  CLESPAN_HOST_CONTROL std::size_t add(const tile_pieces& tile) {
    const std::size_t first = starts_.size();
    for (const std::uint64_t start : tile.starts) {
      parents_.push_back(starts_.size());
      starts_.push_back(start);
    }
    for (const seam& face : tile.faces) add_face(face, first);
    return first;
  }

  /// Gives the label of each piece that was added here, and returns the whole team's count.
  CLESPAN_HOST_CONTROL std::size_t name_pieces(const team& members,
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
    const auto before = [&](std::size_t a, std::size_t b) {
      return starts_[roots[a]] < starts_[roots[b]];
    };
    std::vector<std::uint32_t> of_root(parents_.size());
    std::uint32_t label = 0;
    for (const std::size_t object : sorted_positions(roots.size(), before)) {
      of_root[roots[object]] = ++label;
    }
    names.resize(own_count);
    for (std::size_t piece = 0; piece < own_count; ++piece) {
      names[piece] = of_root[root_of(own_first + piece)];
    }
    return roots.size();
  }

 private:
  std::uint64_t root_of(std::uint64_t piece) {
    while (parents_[piece] != piece) piece = parents_[piece] = parents_[parents_[piece]];
    return piece;
  }

  /// The root of an object is the piece that holds its first pixel.
  void unite(std::uint64_t a, std::uint64_t b) {
    a = root_of(a);
    b = root_of(b);
    if (starts_[a] == starts_[b] ? b < a : starts_[b] < starts_[a]) std::swap(a, b);
    parents_[b] = a;
  }

  CLESPAN_HOST_CONTROL void add_face(const seam& face, std::size_t first_piece) {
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
    open_.erase_at(index);
  }

  CLESPAN_HOST_CONTROL static const light_vector<seam_run>& in_order(light_vector<seam_run>& runs) {
    bool sorted = true;
    for (std::size_t i = 1; i < runs.size(); ++i) sorted = sorted && runs[i - 1].precedes(runs[i]);
    if (sorted) return runs;
    const auto before = [&](std::size_t a, std::size_t b) { return runs[a].precedes(runs[b]); };
    light_vector<seam_run> ordered;
    for (const std::size_t i : sorted_positions(runs.size(), before)) ordered.push_back(runs[i]);
    return runs = std::move(ordered);
  }

  /// Unites the runs that touch across a seam, in one sweep for each row that a row can touch.
  CLESPAN_HOST_CONTROL void join(seam& plane) {
    const light_vector<seam_run>& before = in_order(plane.runs[0]);
    const light_vector<seam_run>& after = in_order(plane.runs[1]);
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

  /// Empties the graph into a list for unpack(). Only the seams towards other members stay open.
  CLESPAN_HOST_CONTROL std::vector<std::uint64_t> pack() {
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

  CLESPAN_HOST_CONTROL void unpack(const std::vector<std::uint64_t>& words) {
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

  dims volume_;
  std::uint64_t reach_;
  std::vector<std::uint64_t> starts_;
  std::vector<std::uint64_t> parents_;
  light_vector<seam> open_;
};

}  // namespace clespan::detail
