#pragma once

// A correlation by Fourier transforms only proposes shifts: it wraps around, and leans toward 0.
// They are judged and refined here, on the pixels that the two images then share.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <vector>

#include <clespan/engines/gaussian.hpp>
#include <clespan/fft/impl/grid.hpp>

namespace clespan::detail {

using xyz_shift = std::array<double, 3>;

inline std::size_t correlation_slots_each(const operation& op) {
  return op.tuning().for_cpu ? 256 : 1;
}

inline compiled_program& shift_search_program(const operation& op) {
  return op.build({&kernels::shift_search_cl},
                  macros().set("SLOTS_EACH", correlation_slots_each(op)));
}

/// Where the highest few peaks of a correlation are, from 0 to the extents of the grid.
inline std::vector<xyz_shift> highest_peaks(const operation& op, const fourier_grid& grid,
                                            const array_ref& correlation) {
  constexpr std::size_t most_slots = 16381;  // a prime, so that peaks hardly ever share one
  constexpr std::size_t most_pixels = 256;
  constexpr std::size_t most_peaks = 6;
  const std::size_t slots = (std::min)(correlation.size(), most_slots);
  const array_ref folded = op.temporary(pixel_type::float32, {2 * slots});
  op.run(shift_search_program(op), "fold_correlation",
         divide_up(slots, correlation_slots_each(op) * op.tuning().group),
         {reads(correlation), static_cast<cl_long>(correlation.size()), grid.size_argument(),
          writes(folded), static_cast<cl_int>(slots)});
  const std::vector<float> best = download<float>(op.line(), folded);
  std::vector<std::size_t> order(slots);
  std::iota(order.begin(), order.end(), std::size_t{0});
  const auto end = order.begin() + static_cast<std::ptrdiff_t>((std::min)(slots, most_pixels));
  std::partial_sort(order.begin(), end, order.end(), [&](std::size_t a, std::size_t b) {
    return best[2 * a] != best[2 * b] ? best[2 * a] > best[2 * b] : a < b;
  });

  const triple size = xyz_of(grid.extents());
  const std::size_t pitch = correlation.extents.back();
  std::vector<triple> higher;
  std::vector<xyz_shift> peaks;
  for (auto slot = order.begin(); slot != end && peaks.size() < most_peaks; ++slot) {
    if (!std::isfinite(best[2 * *slot])) break;
    const std::size_t i = *slot + (slots * static_cast<std::size_t>(best[(2 * *slot) + 1]));
    const triple at{i % pitch, i / pitch % size[1], i / pitch / size[1]};
    const auto touches = [&](const triple& other) {
      for (std::size_t k = 0; k < 3; ++k) {
        if ((at[k] + size[k] + 1 - other[k]) % size[k] > 2) return false;
      }
      return true;
    };
    if (std::none_of(higher.begin(), higher.end(), touches)) {
      peaks.push_back(
          {static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])});
    }
    higher.push_back(at);
  }
  return peaks;
}

/// A shift, and Pearson's correlation of the images there.
struct shift_match {
  xyz_shift shift{};
  double correlation = 0;
};

/// Compares two buffers of floats that have a mean of about 0, where they overlap.
class shift_search {
 public:
  /// They must overlap in at least the share `least_overlap` of their pixels.
  shift_search(const operation& op, const array_ref& reference, const array_ref& moving,
               double least_overlap)
      : op_(&op),
        size_(xyz_of(reference.extents)),
        reference_(smoothed(reference)),
        moving_(smoothed(moving)),
        least_overlap_(least_overlap) {}

  /// Of the shifts that the `peaks` stand for on a grid of `period`, the one at which the gradients
  /// agree most significantly. Unlike intensities, those hardly see uneven lighting.
  [[nodiscard]] xyz_shift likeliest(const std::vector<xyz_shift>& peaks,
                                    const triple& period) const {
    std::vector<xyz_shift> shifts{{}};
    std::vector<overlap> boxes{overlap_at({})};
    for (const xyz_shift& peak : peaks) {
      for (unsigned wraps = 0; wraps < 8; ++wraps) {
        xyz_shift shift = peak;
        for (unsigned k = 0; k < 3; ++k)
          shift[k] -= static_cast<double>(((wraps >> k) & 1U) * period[k]);
        if (shift == xyz_shift{} || !is_allowed(shift)) continue;
        shifts.push_back(shift);
        boxes.push_back(overlap_at(shift));
      }
    }
    const std::vector<double> sums = summed("sum_overlap_gradients", boxes, 64, 12, {});
    std::size_t best = 0;
    double highest = 0;
    for (std::size_t i = 0; i < shifts.size(); ++i) {
      const double* own = &sums[12 * i];
      const double count = own[11];
      const auto centred = [&](double sum, const double* a, const double* b) {
        return sum - (std::inner_product(a, a + 3, b, 0.0) / count);
      };
      const double r = pearson(centred(own[10], own, own + 4), centred(own[8], own, own),
                               centred(own[9], own + 4, own + 4));
      // Fisher's z, which lets no small overlap win by chance.
      const double significance = std::atanh(std::clamp(r, 0.0, 0.999)) * std::sqrt(count);
      if (significance > highest) {
        highest = significance;
        best = i;
      }
    }
    return shifts[best];
  }

  /// Newton's iteration from `start`, which is kept if that does not settle.
  [[nodiscard]] shift_match refined(const xyz_shift& start) const {
    constexpr int most_steps = 12;
    constexpr double settled = 0.02;  // what remains is about the square of that
    shift_match first{start};
    xyz_shift shift = start;
    for (int step = 0; step < most_steps && is_allowed(shift); ++step) {
      const shift_match change = newton_step(shift);
      if (step == 0) first.correlation = change.correlation;
      double longest = 0;
      for (std::size_t k = 0; k < 3; ++k) {
        if (!std::isfinite(change.shift[k])) return first;
        shift[k] += std::clamp(change.shift[k], -2.0, 2.0);
        longest = (std::max)(longest, std::abs(change.shift[k]));
      }
      if (longest < settled) return {shift, change.correlation};
    }
    return first;
  }

 private:
  /// As in shift_search.cl.
  struct overlap {
    int4 first{};
    int4 count{};
    int4 stride{};
    int4 offset{};
  };

  static constexpr std::size_t shortest_smoothed = 16;
  static constexpr std::size_t shortest_thinned = 128;

  static double pearson(double products, double squares, double other_squares) {
    return squares > 0 && other_squares > 0
               ? std::clamp(products / std::sqrt(squares * other_squares), -1.0, 1.0)
               : 0;
  }

  static xyz_shift cross(const xyz_shift& a, const xyz_shift& b) {
    return {(a[1] * b[2]) - (a[2] * b[1]), (a[2] * b[0]) - (a[0] * b[2]),
            (a[0] * b[1]) - (a[1] * b[0])};
  }

  /// Without the finest detail, which cannot be interpolated, and is mostly noise.
  [[nodiscard]] array_ref smoothed(const array_ref& image) const {
    std::vector<double> sigmas;
    for (const std::size_t extent : image.extents)
      sigmas.push_back(extent >= shortest_smoothed ? 0.99 : 0);  // which reaches 3 pixels
    array_ref result = op_->temporary(image.type, image.extents);
    blur(*op_, image, result, sigmas);
    return result;
  }

  [[nodiscard]] bool is_allowed(const xyz_shift& shift) const {
    double share = 1;
    for (std::size_t k = 0; k < 3; ++k) {
      const auto extent = static_cast<double>(size_[k]);
      if (std::abs(shift[k]) > extent - 1) return false;
      share *= 1 - (std::abs(shift[k]) / extent);
    }
    return share >= least_overlap_;
  }

  /// Where there is room, without the pixels that smoothing has mixed with the border.
  [[nodiscard]] overlap overlap_at(const xyz_shift& shift) const {
    overlap box;
    for (std::size_t k = 0; k < 3; ++k) {
      box.offset[k] = static_cast<cl_int>(std::floor(-shift[k]));
      const cl_int shared = static_cast<cl_int>(size_[k]) - std::abs(box.offset[k]);
      const cl_int margin = (std::min)(size_[k] >= shortest_smoothed ? 4 : 2, shared / 3);
      box.first[k] = (std::max)(-box.offset[k], 0) + margin;
      box.stride[k] = size_[k] >= shortest_thinned ? 2 : 1;
      box.count[k] = (shared - (2 * margin) + box.stride[k] - 1) / box.stride[k];
    }
    return box;
  }

  /// The `count` sums of a kernel for each box, from so many `parts` of it.
  [[nodiscard]] std::vector<double> summed(std::string_view kernel,
                                           const std::vector<overlap>& boxes, std::size_t parts,
                                           std::size_t count,
                                           const std::optional<argument>& last) const {
    parts = (std::min)(parts, size_[1] * size_[2]);
    const array_ref table =
        upload(op_->line(), pixel_type::int32, boxes.data(), 16 * boxes.size(), op_->name());
    const array_ref out = op_->temporary(pixel_type::float32, {boxes.size() * parts * count});
    std::vector<argument> arguments{reads(reference_),
                                    reads(moving_),
                                    xyz_argument(reference_.extents, 1),
                                    reads(table),
                                    static_cast<cl_int>(parts),
                                    writes(out)};
    if (last) arguments.push_back(*last);
    op_->run(shift_search_program(*op_), kernel,
             {boxes.size() * parts, 4 * reference_.size() / parts}, arguments);
    const std::vector<float> each = download<float>(op_->line(), out);
    std::vector<double> sums(boxes.size() * count);
    for (std::size_t part = 0; part < boxes.size() * parts; ++part) {
      for (std::size_t k = 0; k < count; ++k)
        sums[(part / parts * count) + k] += each[(part * count) + k];
    }
    return sums;
  }

  /// Toward the shift at which the moving image has nothing in common with the reference's
  /// gradient, beyond what a gain and an offset explain. Each product has one factor from either
  /// image, so noise neither biases the step nor damps it.
  [[nodiscard]] shift_match newton_step(const xyz_shift& shift) const {
    const overlap box = overlap_at(shift);
    std::array<float, 4> fraction{};
    for (std::size_t k = 0; k < 3; ++k) fraction[k] = static_cast<float>(-shift[k] - box.offset[k]);
    const std::vector<double> sums =
        summed("sum_overlap_products", {box}, 512, 32, vector_argument(fraction));
    const double* u = &sums[20];
    const double* v = &sums[24];
    const double count = sums[29];
    const auto between = [&](std::size_t j, std::size_t k) {
      return sums[(4 * j) + k] - (u[j] * v[k] / count);
    };
    const auto within = [&](std::size_t j) { return sums[16 + j] - (u[j] * u[3] / count); };
    const auto unexplained = [&](std::size_t j, std::size_t k) {
      return between(j, k) - (within(j) * between(3, k) / within(3));
    };

    // The damping holds an axis still along which nothing varies.
    const double damping = 1e-5 * (unexplained(0, 0) + unexplained(1, 1) + unexplained(2, 2));
    std::array<xyz_shift, 3> rows{};
    for (std::size_t j = 0; j < 3; ++j) {
      for (std::size_t k = 0; k < 3; ++k) rows[j][k] = unexplained(j, k) + (j == k ? damping : 0);
    }
    shift_match change{{}, pearson(between(3, 3), within(3), sums[28] - (v[3] * v[3] / count))};
    for (std::size_t j = 0; j < 3; ++j) {
      const xyz_shift column = cross(rows[(j + 1) % 3], rows[(j + 2) % 3]);
      const double determinant =
          std::inner_product(column.begin(), column.end(), rows[j].begin(), 0.0);
      for (std::size_t k = 0; k < 3; ++k)
        change.shift[k] += size_[k] > 1 ? column[k] * unexplained(j, 3) / determinant : 0;
    }
    return change;
  }

  const operation* op_;
  triple size_;
  array_ref reference_;
  array_ref moving_;
  double least_overlap_;
};

}  // namespace clespan::detail
