#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/remap.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/registration.hpp>
#include <clespan/ops/registration/impl/common.hpp>
#include <clespan/ops/registration/impl/pattern_search.hpp>
#include <clespan/ops/registration/match_template.hpp>

namespace clespan::detail {

CLESPAN_DECL pattern_search::pattern_search(call& user, const term& pattern,
                                            const match_template_options& options)
    : op_(&user.op),
      real_(real_type({op_->working_real(user.values().type(), user.values().type()),
                       op_->working_real(pattern.type(), pattern.type())})) {
  const dims& window = pattern.extents();
  index_map padding(user.extents());
  dims places = user.extents();
  std::vector<double> radii;
  for (std::size_t axis = 0; axis < window.size(); ++axis) {
    // With padding any size fits, as it must for a small tile.
    const bool fits = window[axis] <= places[axis] || (options.pad_input && places[axis] > 0);
    if (window[axis] == 0 || !fits) {
      fail<shape_error>({op_->name(), ": pattern of shape ", window,
                         " must have pixels, and without pad_input fit into the image, of shape ",
                         user.extents()});
    }
    radii.push_back(static_cast<double>(window[axis]) / 2);
    if (options.pad_input) {
      padding.axes[axis].count += window[axis] - 1;
      padding.axes[axis].start = -static_cast<std::int64_t>(window[axis] / 2);
    } else {
      places[axis] -= window[axis] - 1;
    }
  }
  if (options.pad_input) {
    user.reaches(radii);
  } else {
    user.depends_on_position();
  }
  if (options.constant) {
    padding.outside = outside_rule::constant;
    padding.value = *options.constant;
  }

  const array_ref& dst = user.dst(places);
  const dims padded = padding.result();
  dst_ = array_ref(dst.memory, dst.type, {}, dst.offset);
  for (const std::size_t axis : axes_that_count(padded)) {
    window_.push_back(window[axis]);
    dst_.extents.push_back(places[axis]);
    if (!dst.strides.empty()) dst_.strides.push_back(dst.strides[axis]);
  }
  weights_ =
      weights_of(reshape_of(stored(*op_, convert(user.input("pattern", pattern), real_)), window_));

  image_ = op_->temporary(real_, {dense_bytes(padded, 1) + lanes()});
  image_.extents = padded;
  static_cast<void>(op_->volume_of(image_));
  if (options.pad_input) {
    remap(*op_, stored(*op_, convert(user.values(), real_)), image_, padding);
  } else {
    store(*op_, user.values(), image_);
  }
  image_ = squeezed(image_);
}

CLESPAN_DECL std::size_t pattern_search::items_across() const {
  return (std::min)(op_->tuning().group, op_->tuning().columns_side_by_side);
}

CLESPAN_DECL compiled_program& pattern_search::program() const {
  macros definitions;
  definitions.type("REAL", real_).set("LANES", lanes()).set("ROWS", rows());
  definitions.set("ACROSS", items_across()).set("CHUNK", op_->tuning().list_block);
  return op_->build({&kernels::pattern_windows_cl}, definitions);
}

CLESPAN_DECL pattern_search::moments pattern_search::moments_of(const array_ref& pixels) const {
  moments found;
  dims places = pixels.extents;
  const dims strides = dense_strides(pixels.extents);
  // Rows come last: a GPU walks along them at the greatest cost, and there are fewest by then.
  for (std::size_t axis = 0; axis < window_.size(); ++axis) {
    const std::size_t side = window_[axis];
    if (side == 1) continue;
    places[axis] -= side - 1;
    dims runs = places;
    runs[axis] = divide_up(places[axis], side);
    const std::size_t count = dense_bytes(runs, 1);
    const std::size_t chunk = op_->tuning().list_block;
    const bool has_parts = found.means.size() > 0;
    const moments next{op_->temporary(real_, pixels.extents),
                       op_->temporary(real_, pixels.extents)};
    op_->run(program(), "slide_window_moments", {divide_up(count, chunk), 4 * chunk * side},
             {reads(pixels), reads(has_parts ? found.means : pixels),
              reads(has_parts ? found.variances : pixels), static_cast<cl_int>(has_parts),
              writes(next.means), writes(next.variances), xyz_argument(pixels.extents, 1),
              xyz_argument(runs, 1), static_cast<cl_int>(window_.size() - 1 - axis),
              static_cast<cl_long>(strides[axis]), static_cast<cl_int>(side),
              static_cast<cl_int>(places[axis])});
    found = next;
  }
  if (found.means.size() > 0) return found;
  const array_ref zeros = stored(*op_, term(pixels) - pixels);  // or NaN
  return {zeros, zeros};
}

CLESPAN_DECL array_ref pattern_search::weights_of(const array_ref& pattern) const {
  const moments whole = moments_of(pattern);
  const array_ref first = box_of(reshape_of(whole.variances, {pattern.size()}), {0}, {1}, {});
  const double variance = real_ == pixel_type::float64 ? download_one<double>(op_->line(), first)
                                                       : download_one<float>(op_->line(), first);
  if (!std::isfinite(variance))
    fail<argument_error>(
        {op_->name(), ": pattern has pixels that are not finite, or too large to square"});
  const double scale =
      variance > 0 ? 1 / (std::sqrt(variance) * static_cast<double>(pattern.size())) : 0;
  return stored(*op_, formula(real_, "(a - b[0] - c[0]) * d",
                              {pattern, table_term(pattern), table_term(whole.means),
                               convert(scale, real_)}));
}

CLESPAN_DECL array_ref pattern_search::direct_products() const {
  array_ref products = op_->temporary(real_, places());
  const triple count = xyz_of(places());
  const std::size_t height = (std::min)(rows(), xyz_of(window_)[1]);
  const std::size_t width = op_->tuning().for_cpu ? 64 * lanes() : items_across();
  const std::size_t down = height * (op_->tuning().group / items_across());
  const dims tiles{count[2], divide_up(count[1], down), divide_up(count[0], width)};
  op_->run(program(), "weigh_pattern_windows",
           {dense_bytes(tiles, 1), width * down * weights_.size() / 4},
           {reads(image_), reads(weights_), writes(products), xyz_argument(image_.extents, 1),
            xyz_argument(window_, 1), xyz_argument(tiles, 1, width)});
  return products;
}

CLESPAN_DECL void pattern_search::finish(const array_ref& pixels, const array_ref& products,
                                         double least_deviation) const {
  const array_ref variances =
      box_of(moments_of(pixels).variances, dims(window_.size()), places(), op_->name());
  const term coefficients =
      formula(real_, "!isfinite(b) ? NAN : b <= c ? 0 : fabs(a) > sqrt(b) ? sign(a) : a / sqrt(b)",
              {products, variances, convert(least_deviation * least_deviation, real_)});
  store(*op_, coefficients, dst_);
}

CLESPAN_DECL void match_template(call& call, const term& pattern,
                                 const match_template_options& options) {
  const pattern_search search(call, pattern, options);
  search.finish(search.image(), search.direct_products(), 0);
}

}  // namespace clespan::detail
