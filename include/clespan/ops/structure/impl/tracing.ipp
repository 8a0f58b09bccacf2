#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include <clespan/engines/scan.hpp>
#include <clespan/engines/sort.hpp>
#include <clespan/kernels/structure.hpp>
#include <clespan/ops/structure/impl/tracing.hpp>

namespace clespan::detail {

/// The table of skeleton_links.cl. All pixels of a block of 2 x 2 x 2 touch, so a cycle among them
/// goes round no hole. Links are taken shortest first, and those that would close one are left out.
CLESPAN_DECL std::vector<std::uint8_t> block_detours() {
  std::vector<std::uint8_t> detours(std::size_t{256} * 8);
  for (unsigned filling = 0; filling < 256; ++filling) {
    std::array<unsigned, 8> piece{0, 1, 2, 3, 4, 5, 6, 7};
    for (int axes = 1; axes <= 3; ++axes) {
      for (unsigned pair = 0; pair < 64; ++pair) {
        const unsigned a = pair / 8;
        const unsigned b = pair % 8;
        if (a > b || std::popcount(a ^ b) != axes || (filling >> a & filling >> b & 1U) == 0) {
          continue;
        }
        const unsigned kept = piece.at(a);
        const unsigned joined = piece.at(b);
        std::replace(piece.begin(), piece.end(), joined, kept);
        if (kept != joined) continue;
        detours[(8 * filling) + a] |= static_cast<std::uint8_t>(1U << b);
        detours[(8 * filling) + b] |= static_cast<std::uint8_t>(1U << a);
      }
    }
  }
  return detours;
}

/// The pixels of a skeleton in raster order, on the host.
struct skeleton_graph {
  std::vector<std::uint64_t> places{};
  std::vector<std::uint32_t> links{};    // a bit for each of the 27 pixels around
  std::vector<std::uint32_t> starts{};   // of each pixel's targets
  std::vector<std::uint32_t> targets{};  // the pixel that each link leads to
};

CLESPAN_DECL skeleton_graph graph_of_skeleton(const operation& op, const array_ref& src) {
  if (src.size() == 0) return {};
  const volume_extents extents = op.volume_of(src);
  const array_ref places = places_where(op, formula(pixel_type::uint8, "a != 0", {src}));
  if (places.size() == 0) return {};
  static const std::vector<std::uint8_t> detours = block_detours();
  const argument size =
      vector_argument(std::array<cl_int, 4>{extents.width, extents.height, extents.depth, 1});
  const auto count = static_cast<cl_uint>(places.size());
  const std::size_t block = op.tuning().list_block;
  compiled_program& program = op.build({&kernels::skeleton_links_cl},
                                       macros().type("SRC", src.type).set("LIST_BLOCK", block));
  const array_ref table = upload(op.line(), detours, op.name());
  const array_ref links = op.temporary(pixel_type::uint32, {count});
  op.run(program, "find_links", divide_up(count, block),
         {reads(src), size, reads(places), count, reads(table), writes(links)});

  const prefix_sums degrees(op, formula(pixel_type::uint32, "popcount(a)", {links}));
  const array_ref starts = op.temporary(pixel_type::uint32, {places.size() + 1});
  degrees.write_offsets(starts);
  const std::uint32_t total = degrees.total();
  if (total == UINT32_MAX) fail<shape_error>({op.name(), ": the skeleton has too many pixels"});
  const array_ref targets = op.temporary(pixel_type::uint32, {(std::max)(total, 1U)});
  op.run(program, "list_links", divide_up(count, block),
         {reads(places), count, size, reads(links), reads(starts), writes(targets)});
  return {download<std::uint64_t>(op.line(), places), download<std::uint32_t>(op.line(), links),
          download<std::uint32_t>(op.line(), starts), download<std::uint32_t>(op.line(), targets)};
}

/// Walks each link of a graph once.
class branch_tracer {
 public:
  branch_tracer(skeleton_graph graph, const std::array<double, 3>& spacing)
      : graph_(std::move(graph)), unwalked_(graph_.links) {
    for (std::size_t k = 0; k < 27; ++k) {
      step_lengths_.at(k) = std::hypot(k % 3 == 1 ? 0 : spacing[0], k / 3 % 3 == 1 ? 0 : spacing[1],
                                       k / 9 == 1 ? 0 : spacing[2]);
    }
  }

  std::vector<branch> trace() && {
    std::uint32_t label = 0;
    for (std::uint32_t pixel = 0; pixel < unwalked_.size(); ++pixel) {
      if (degree(pixel) == 0) {
        found_.push_back({++label, 0, 0, end_at(pixel), end_at(pixel)});
      } else if (unwalked_[pixel] != 0) {
        trace_skeleton(pixel, ++label);
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::uint32_t degree(std::uint32_t pixel) const {
    return graph_.starts[pixel + 1] - graph_.starts[pixel];
  }
  [[nodiscard]] branch_end end_at(std::uint32_t pixel) const {
    return {graph_.places[pixel], degree(pixel)};
  }

  /// Follows links that were not walked yet, to a pixel that is no middle of a line or is `from`.
  std::uint32_t walk(std::uint32_t from, branch& along) {
    std::uint32_t pixel = from;
    do {
      const auto direction = static_cast<unsigned>(std::countr_zero(unwalked_[pixel]));
      unwalked_[pixel] &= ~(1U << direction);
      const int earlier = std::popcount(graph_.links[pixel] & ((1U << direction) - 1));
      pixel = graph_.targets[graph_.starts[pixel] + static_cast<unsigned>(earlier)];
      unwalked_[pixel] &= ~(1U << (26 - direction));
      along.length += step_lengths_.at(direction);
      ++along.steps;
    } while (pixel != from && degree(pixel) == 2);
    return pixel;
  }

  void trace_branch(std::uint32_t from, std::uint32_t label) {
    branch along{.label = label};
    const std::uint32_t to = walk(from, along);
    // The first pixel of a skeleton may lie in the middle of a branch.
    if (degree(from) == 2 && to != from) {
      from = walk(from, along);
      reached_.push_back(from);
    }
    reached_.push_back(to);
    along.start = end_at((std::min)(from, to));
    along.end = end_at((std::max)(from, to));
    found_.push_back(along);
  }

  void trace_skeleton(std::uint32_t first, std::uint32_t label) {
    const auto earlier = static_cast<std::ptrdiff_t>(found_.size());
    reached_.push_back(first);
    while (!reached_.empty()) {
      const std::uint32_t pixel = reached_.back();
      reached_.pop_back();
      while (unwalked_[pixel] != 0) trace_branch(pixel, label);
    }
    std::sort(found_.begin() + earlier, found_.end(), [](const branch& a, const branch& b) {
      return std::tie(a.start.place, a.end.place, a.length, a.steps) <
             std::tie(b.start.place, b.end.place, b.length, b.steps);
    });
  }

  skeleton_graph graph_;
  std::vector<std::uint32_t> unwalked_;
  std::array<double, 27> step_lengths_{};
  std::vector<std::uint32_t> reached_;
  std::vector<branch> found_;
};

CLESPAN_DECL std::vector<branch> trace_branches(const operation& op, const array_ref& src,
                                                const std::array<double, 3>& spacing) {
  return branch_tracer(graph_of_skeleton(op, src), spacing).trace();
}

}  // namespace clespan::detail
