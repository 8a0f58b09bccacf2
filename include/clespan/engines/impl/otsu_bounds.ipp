#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <clespan/engines/otsu_bounds.hpp>
#include <clespan/engines/pixel_keys.hpp>

namespace clespan::detail {

CLESPAN_DECL otsu_bounds::otsu_bounds(pixel_type type, std::span<const pixel_cell> cells)
    : cells_(cells), places_(cells.size()), before_(cells.size() + 1) {
  const std::uint64_t first = cells.front().keys.first;
  const bool are_reals = facts(type).is_real;
  const double least = are_reals ? real_of_key(type, first) : 0;
  const double factor =
      are_reals && std::isinf(real_of_key(type, cells.back().keys.last) - least) ? 0.5 : 1;
  const auto rise = [&](std::uint64_t key) {
    return are_reals ? (real_of_key(type, key) * factor) - (least * factor)
                     : static_cast<double>(key - first);
  };
  const double span = rise(cells.back().keys.last);
  sums all;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const auto count = static_cast<double>(cells[cell].count);
    const double low = rise(cells[cell].keys.first) / span;
    const double high = rise(cells[cell].keys.last) / span;
    places_[cell] = {low, high};
    all = {all.count + count, all.lows + (count * low), all.highs + (count * high)};
    before_[cell + 1] = all;
  }
  const double twice_mean = (all.lows + all.highs) / all.count;
  double greatest = 0;
  for (std::size_t size = 1; size < cells.size(); ++size) {
    const sums& lower = before_[size];
    const double deficit = (lower.count * twice_mean) - lower.lows - lower.highs;
    const double variance = deficit * deficit / (lower.count * (all.count - lower.count));
    if (variance > greatest) {
      greatest = variance;
      best_ = size;
    }
  }
}

CLESPAN_DECL std::vector<pixel_cell> otsu_bounds::contenders() const {
  const weights goal = goal_at(1 - 1e-6);
  std::vector<pixel_cell> found;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    if (cell == best() || rival_in(cell, true, goal).excess >= 0) found.push_back(cells_[cell]);
  }
  return found;
}

CLESPAN_DECL std::optional<otsu_bounds::doubtful_run> otsu_bounds::run_to_refine() const {
  const weights goal = goal_at(1.00049);  // squared, just under 0.1%
  const weights best = goal_at(1);
  const double least_root = (best.all * (before_.back().lows - before_[best_].lows)) -
                            ((best.lower - best.all) * before_[best_].highs);
  const double least_variance = least_root > 0 ? least_root * least_root : 0;
  std::vector<bool> is_open(cells_.size());
  rival worst;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    if (is_far_worse(cell, least_variance)) continue;
    const rival found = rival_in(cell, may_hold_midpoint(cell), goal);
    is_open[cell] = found.excess > 0;
    if (found.excess > worst.excess) worst = found;
  }
  if (worst.excess <= 0) return std::nullopt;

  // How much of the worst excess is due to the width of each cell.
  const weights own = weights_of(worst.at);
  std::vector<double> doubts(cells_.size());
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    const double weight = own.all - (cell < worst.at.cells ? own.lower : 0) - goal.all +
                          (cell < best_ ? goal.lower : 0);
    const double within = cell == worst.at.cells ? worst.at.more * own.lower : 0;
    doubts[cell] = places_[cell].width() *
                   ((std::abs(weight) * static_cast<double>(cells_[cell].count)) + within);
  }
  const auto centre =
      static_cast<std::size_t>(std::max_element(doubts.begin(), doubts.end()) - doubts.begin());
  if (doubts[centre] == 0) return std::nullopt;

  // Others share its pass, as long as the new bins are at least twice as fine for each of them.
  const double width = places_[centre].width();
  const auto fits = [&](std::size_t cell) {
    return 4 * places_[cell].width() >= width &&
           16 * std::abs(places_[cell].low - places_[centre].low) < pixel_grid::most_bins * width;
  };
  const auto matters = [&](std::size_t cell) {
    return is_open[cell] || 64 * doubts[cell] > doubts[centre];
  };
  doubtful_run run{centre, centre, centre};
  for (std::size_t end = centre; end > 0 && fits(end - 1); --end) {
    if (matters(end - 1)) run.first = end - 1;
  }
  for (std::size_t cell = centre + 1; cell < cells_.size() && fits(cell); ++cell) {
    if (matters(cell)) run.last = cell;
  }
  return run;
}

CLESPAN_DECL otsu_bounds::weights otsu_bounds::weights_of(const split& at) const {
  const double all = before_.back().count;
  const double lower = before_[at.cells].count + at.more;
  const double scale = 1 / std::sqrt(lower * (all - lower));
  return {scale * lower / all, scale};
}

CLESPAN_DECL otsu_bounds::weights otsu_bounds::goal_at(double factor) const {
  const weights own = weights_of({best_, 0});
  return {factor * own.all, factor * own.lower};
}

CLESPAN_DECL double otsu_bounds::excess(const split& at, const weights& goal) const {
  const weights own = weights_of(at);
  const auto most = [&](std::size_t from, std::size_t to, double weight) {
    return weight * (weight > 0 ? before_[to].highs - before_[from].highs
                                : before_[to].lows - before_[from].lows);
  };
  const std::size_t near = (std::min)(at.cells, best_);
  const std::size_t far = (std::max)(at.cells, best_);
  const double upper = own.all - goal.all;
  return most(0, near, upper - own.lower + goal.lower) +
         most(near, far, at.cells < best_ ? upper + goal.lower : upper - own.lower) +
         most(far, cells_.size(), upper) - (own.lower * at.more * places_[at.cells].low);
}

CLESPAN_DECL otsu_bounds::rival otsu_bounds::rival_in(std::size_t cell, bool also_within,
                                                      const weights& goal) const {
  rival worst;
  const auto weigh = [&](const split& at) {
    const double found = excess(at, goal);
    if (found > worst.excess) worst = {at, found};
  };
  if (cell + 1 < cells_.size()) weigh({cell + 1, 0});
  if (also_within && cells_[cell].count > 1 && cells_[cell].keys.span() > 0) {
    // In the pixels taken, the bound is a line over a concave root: greatest at one of its ends.
    weigh({cell, 1});
    weigh({cell, static_cast<double>(cells_[cell].count - 1)});
  }
  return worst;
}

CLESPAN_DECL bool otsu_bounds::is_far_worse(std::size_t cell, double variance) const {
  const sums& all = before_.back();
  const sums& whole = before_[cell];
  const auto falls_short = [&](const sums& lower) {  // of the bound in excess(), times all.count
    const double root =
        (lower.count * (all.highs - whole.highs + whole.lows)) - (all.count * lower.lows);
    return root * root < variance * all.count * all.count * lower.count * (all.count - lower.count);
  };
  return falls_short(whole) && falls_short(before_[cell + 1]);
}

CLESPAN_DECL bool otsu_bounds::may_hold_midpoint(std::size_t cell) const {
  const sums& all = before_.back();
  const sums& without = before_[cell];
  const sums& with = before_[cell + 1];
  const auto [low, high] = places_[cell];
  const double least = (cell == 0 ? low : without.lows / without.count) +
                       ((all.lows - without.lows) / (all.count - without.count));
  constexpr double rounding = 1e-9;
  if (least > (2 * high) + rounding) return false;
  const double greatest =
      (with.highs / with.count) +
      (cell + 1 == cells_.size() ? high : (all.highs - with.highs) / (all.count - with.count));
  return greatest >= (2 * low) - rounding;
}

}  // namespace clespan::detail
