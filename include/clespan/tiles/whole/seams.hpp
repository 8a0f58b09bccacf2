#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/base/shape.hpp>
#include <clespan/tiles/team.hpp>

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
  std::array<std::vector<seam_run>, 2> runs{};  // before and after the plane
  std::array<std::size_t, 2> covered{};         // how many pixels of each side are known
};

/// What labelling one tile found. Its pieces, the objects within it, are numbered from 0.
struct tile_pieces {
  /// Places in the volume's raster order that sort pieces as their first pixels do. Pieces of one
  /// tile may tie, and are then in order already.
  std::vector<std::uint64_t> starts;
  std::vector<seam> faces;
  std::vector<std::uint32_t> slice_areas{};  // of the foreground, in each slice of the core
};

/// Joins the pieces of all tiles into objects. Two pixels that touch and lie in different tiles are
/// on opposite sides of some seam, so faces suffice for edges and corners too, in any tiling.
class piece_graph {
 public:
  /// `volume` has three axes.
  piece_graph(dims volume, bool diagonal) : volume_(std::move(volume)), reach_(diagonal ? 1 : 0) {}

  void clear();

  /// Returns the number that the tile's first piece gets. A seam is dropped once it is complete.
  std::size_t add(const tile_pieces& tile);

  /// Gives the label of each piece that was added here, and returns the whole team's count.
  std::size_t name_pieces(const team& members, std::vector<std::uint32_t>& names);

 private:
  std::uint64_t root_of(std::uint64_t piece);

  /// The root of an object is the piece that holds its first pixel.
  void unite(std::uint64_t a, std::uint64_t b);

  void add_face(const seam& face, std::size_t first_piece);

  static const std::vector<seam_run>& in_order(std::vector<seam_run>& runs);

  /// Unites the runs that touch across a seam, in one sweep for each row that a row can touch.
  void join(seam& plane);

  /// Empties the graph into a list for unpack(). Only the seams towards other members stay open.
  std::vector<std::uint64_t> pack();

  void unpack(const std::vector<std::uint64_t>& words);

  dims volume_;
  std::uint64_t reach_;
  std::vector<std::uint64_t> starts_;
  std::vector<std::uint64_t> parents_;
  std::vector<seam> open_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/seams.ipp>
#endif
