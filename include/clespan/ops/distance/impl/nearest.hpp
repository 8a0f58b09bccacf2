#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string_view>

#include <clespan/expr/typed_numbers.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/kernels/distance.hpp>
#include <clespan/ops/distance/impl/metric.hpp>

namespace clespan::detail {

/// The plain buffers that a search fills for each pixel; null where one is not wanted.
struct nearest_outputs {
  const array_ref* distances = nullptr;
  const array_ref* positions = nullptr;  // in row-major order
  const array_ref* labels = nullptr;     // the feature's value
};

/// Finds each pixel's nearest feature, one axis after another, in time linear in the pixels.
/// Features are the non-zero pixels if labels are wanted, and otherwise the zeros. Of several that
/// are equally near, the first in row-major order wins.
class nearest_search {
 public:
  /// `src` is a plain buffer with at least one pixel, and overlaps no output.
  nearest_search(const operation& op, const array_ref& src, const integer_metric& metric,
                 const nearest_outputs& out);

  /// Features further away than `reach` do not count.
  void run(double reach) const;

  /// One of the passes, for a part of an image that spans its axis. It takes the `offsets` of the
  /// pass before, and returns its own unless it is the last. If labels are wanted, each pass writes
  /// those that it has found, which are the next one's source.
  [[nodiscard]] array_ref run_pass(std::size_t axis, const array_ref& offsets, double reach) const;

 private:
  [[nodiscard]] compiled_program& build() const;

  [[nodiscard]] const array_ref& any_output() const;

  [[nodiscard]] array_ref words(std::size_t count) const;

  [[nodiscard]] array_ref offset_table() const {
    return words(src_->size() * (short_offsets_ ? 1 : 2));
  }

  [[nodiscard]] cl_int width() const { return static_cast<cl_int>(metric_->extent(0)); }

  void search_rows(std::int64_t limit, const array_ref& offsets) const;

  /// The logarithm of a band's length. Short bands keep a GPU busy when there are few lines, but
  /// each line's bands are joined one after another.
  [[nodiscard]] cl_int band_shift(std::size_t lines, std::size_t length) const;

  /// Finds the envelopes along an axis, and hands them to the kernel `fill`.
  void search_lines(std::size_t axis, const array_ref& offsets, std::string_view fill,
                    std::initializer_list<argument> fill_arguments) const;

  /// `row` is the width, or 0 if the source holds the label of each site.
  void write_results(std::size_t axis, const array_ref& offsets, std::int64_t limit,
                     cl_int row) const;

  const operation* op_;
  const array_ref* src_;
  const integer_metric* metric_;
  nearest_outputs out_;
  bool short_offsets_;
  pixel_type real_;
  std::size_t block_;
  compiled_program* program_;
};

/// Checks the spacing, and fills those of the outputs that are given. They may be any arrays.
void find_nearest(const operation& op, const array_ref& src, const voxel_spacing& spacing,
                  nearest_outputs out, double reach = std::numeric_limits<double>::infinity());

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/distance/impl/nearest.ipp>
#endif
