#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/components.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/engines/summaries.hpp>
#include <clespan/kernels/morphology.hpp>
#include <clespan/ops/morphology/extrema.hpp>

namespace clespan::detail {

/// The launches of plateaus.cl over a call's input.
class peak_finder {
 public:
  peak_finder(const filter_call& call, const footprint& area);

  /// Fills a plain buffer of uint8.
  void mark(const array_ref& out, local_statistic which, bool keeps_plateaus) const;

  /// How far the plateaus of a tile go on along x, y and z. Waits for the device. Throws
  /// argument_error if a peak is so wide that another tile may have taken it for background.
  [[nodiscard]] std::array<cl_uint, 3> plateau_lengths() const;

 private:
  /// The first or last place along x, y and z whose neighbours' footprints hold only right pixels.
  [[nodiscard]] int4 sure_corner(bool at_start) const;
  void mark_plateaus(const stencil& engine, const array_ref& mask, const array_ref& out,
                     local_statistic which) const;

  const filter_call* call_;
  footprint area_;
  int4 reach_{};
  int4 gaps_{};
  dims spaced_extents_;
  array_ref status_;
};

CLESPAN_DECL peak_finder::peak_finder(const filter_call& call, const footprint& area)
    : call_(&call),
      area_(area),
      spaced_extents_(call.src.extents),
      status_(call.op.zeros(pixel_type::uint32, 5)) {
  reach_[3] = area.is_box ? 3 : 1;
  for (std::size_t axis = 0; axis < spaced_extents_.size(); ++axis) {
    if (area.radii[axis] > 0) {
      reach_[axis] = 1;
    } else {
      gaps_[axis] = 1;
      spaced_extents_[spaced_extents_.size() - 1 - axis] *= 2;
    }
  }
}

CLESPAN_DECL void peak_finder::mark(const array_ref& out, local_statistic which,
                                    bool keeps_plateaus) const {
  const operation& op = call_->op;
  const array_ref& src = call_->src;
  const stencil engine(op, src, {&kernels::plateaus_cl, pixel_type::uint8}, {border::constant});
  const array_ref mask =
      op.temporary(pixel_type::uint8, keeps_plateaus ? spaced_extents_ : dims{1});
  fill_with_zeros(op.line(), mask);
  {
    const array_ref extremes = op.temporary(src.type, src.extents);
    filter_summaries({op, src, extremes}, which, area_, {});
    engine.run("mark_tops", out, 27,
               {reads(extremes), vector_argument(reach_), vector_argument(gaps_),
                cl_int{keeps_plateaus}, writes(mask), writes(status_)});
  }
  const cl_uint least_status = reach_observer::current() == nullptr ? 2 : 1;
  if (keeps_plateaus && download<cl_uint>(op.line(), status_).front() >= least_status)
    mark_plateaus(engine, mask, out, which);
}

CLESPAN_DECL int4 peak_finder::sure_corner(bool at_start) const {
  const reach_observer* const tile = reach_observer::current();
  const dims unsure = tile == nullptr ? dims{0} : tile->unsure_pixels(at_start);
  const bool has_same_axes = unsure.size() == call_->user->extents().size();
  const dims axes = call_->kept_axes();
  const triple extents = xyz_of(call_->src.extents);
  int4 corner{};
  for (std::size_t from_x = 0; from_x < axes.size(); ++from_x) {
    const std::size_t wrong = has_same_axes ? unsure[axes[axes.size() - 1 - from_x]]
                                            : *std::max_element(unsure.begin(), unsure.end());
    const std::size_t extent = extents[from_x];
    const auto radius = static_cast<std::size_t>(area_.radii[from_x]);
    const auto margin = static_cast<cl_int>(
        wrong == 0 ? 0 : (std::min)((std::min)(wrong, extent) + radius + 1, extent));
    corner[from_x] = at_start ? margin : static_cast<cl_int>(extent) - 1 - margin;
  }
  return corner;
}

CLESPAN_DECL void peak_finder::mark_plateaus(const stencil& engine, const array_ref& mask,
                                             const array_ref& out, local_statistic which) const {
  constexpr std::size_t plateau_words = 11;
  const operation& op = call_->op;
  const array_ref labels = op.temporary(pixel_type::uint32, mask.extents);
  label_components(op, mask, labels, area_.is_box ? connectivity::box : connectivity::sphere);
  const array_ref table =
      op.zeros(pixel_type::uint32, plateau_words * range_of(op, labels).greatest.as<std::size_t>());
  const int4 sure_from = sure_corner(true);
  const int4 sure_to = sure_corner(false);
  engine.run("measure_plateaus", out, 54,
             {reads(labels), vector_argument(reach_), vector_argument(gaps_),
              vector_argument(sure_from), vector_argument(sure_to), writes(table)});
  for (auto axis = static_cast<cl_int>(out.extents.size()) - 1; axis >= -1; --axis) {
    engine.run("center_plateaus", out, 8,
               {reads(labels), vector_argument(gaps_), axis, writes(table)});
  }
  const reach_observer* const tile = reach_observer::current();
  if (tile == nullptr) return;
  // Zero is the usual background of maxima, and hardly ever their top.
  const cl_uint limit_at_zero =
      which == local_statistic::maximum ? limit::tiled_zero_plateau : limit::tiled_plateau;
  engine.run("size_plateaus", out, 8,
             {reads(labels), vector_argument(gaps_), vector_argument(sure_from),
              vector_argument(sure_to), reads(table), cl_int{!tile->is_probe},
              cl_uint{limit::tiled_plateau}, limit_at_zero, writes(status_)});
}

CLESPAN_DECL std::array<cl_uint, 3> peak_finder::plateau_lengths() const {
  const std::vector<cl_uint> status = download<cl_uint>(call_->op.line(), status_);
  if (status[4] != 0 && reach_observer::current()->by_tile_depth == 0) {
    fail<argument_error>({call_->op.name(), ": a plateau spans more than ", status[4],
                          " pixels, so tiles cannot find its middle; take the whole image, or "
                          "leave plateaus out with {.plateaus = false}"});
  }
  return {status[1], status[2], status[3]};
}

CLESPAN_DECL void detect_extrema(const filter_call& call, local_statistic which, axis_values radius,
                                 connectivity shape, const extrema_options& options) {
  footprint area = declared_footprint(call, radius, shape, border::nearest);
  std::vector<double> reach(radius.begin(), radius.end());
  if (area.radii == std::array<cl_int, 3>{}) {
    reach.assign(reach.size(), 1);
    area = declared_footprint(call, reach, connectivity::box, border::nearest);
  }
  const peak_finder peaks(call, area);
  call.write_as(pixel_type::uint8, rounding::toward_zero,
                [&](const array_ref& out) { peaks.mark(out, which, options.plateaus); });
  if (!options.plateaus || reach_observer::current() == nullptr) return;

  // A tile must hold all of each plateau, the pixels next to it, and the footprints of those.
  const std::array<cl_uint, 3> lengths = peaks.plateau_lengths();
  const dims axes = call.kept_axes();
  for (std::size_t from_x = 0; from_x < axes.size(); ++from_x) {
    if (area.radii[from_x] == 0 || lengths == std::array<cl_uint, 3>{}) continue;
    reach[axes[axes.size() - 1 - from_x]] += lengths[from_x] + 1.0;
  }
  call.user->reaches(reach);
}

}  // namespace clespan::detail
