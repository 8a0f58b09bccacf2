#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <clespan/engines/box.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/remap.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/registration.hpp>
#include <clespan/ops/registration/impl/common.hpp>
#include <clespan/ops/registration/optical_flow.hpp>

namespace clespan::detail {

/// Both images on one level of the pyramid: a plane or a volume of floats.
struct flow_level {
  const operation* op;
  array_ref reference;
  array_ref moving;

  [[nodiscard]] std::size_t axes() const { return reference.extents.size(); }

  /// So many values for each pixel, as one image after another.
  [[nodiscard]] array_ref fields(std::size_t count) const {
    dims extents = reference.extents;
    extents.insert(extents.begin(), count);
    return op->temporary(pixel_type::float32, extents);
  }

  /// Runs a kernel on each pixel, with the size before its `own` arguments.
  void run(std::string_view kernel, std::initializer_list<argument> own) const;

  /// With every axis halved that is long enough; the same level if there is none.
  [[nodiscard]] flow_level coarser() const;
};

CLESPAN_DECL void flow_level::run(std::string_view kernel,
                                  std::initializer_list<argument> own) const {
  // A group takes a stretch of one row, or several short rows.
  const std::size_t block = op->tuning().spectrum_block;
  const auto width = static_cast<std::size_t>(op->volume_of(reference).width);
  const std::size_t rows = (std::max)(block / width, std::size_t{1});
  std::vector<argument> all{xyz_argument(reference.extents, 1, rows)};
  all.insert(all.end(), own);
  const triple size = xyz_of(reference.extents);
  op->run(op->build({&kernels::flow_fields_cl, &kernels::flow_solvers_cl},
                    macros().set("AXES", axes()).set("STRETCH", block)),
          kernel, divide_up(width, block) * divide_up(size[1], rows) * size[2], all);
}

CLESPAN_DECL flow_level flow_level::coarser() const {
  constexpr std::size_t shortest = 16;
  dims extents = reference.extents;
  for (std::size_t& extent : extents) {
    if (extent >= 2 * shortest) extent = divide_up(extent, 2);
  }
  if (extents == reference.extents) return *this;
  flow_level next{op, op->temporary(pixel_type::float32, extents),
                  op->temporary(pixel_type::float32, extents)};
  next.run("halve_flow_images",
           {reads(reference), reads(moving), xyz_argument(reference.extents, 1),
            writes(next.reference), writes(next.moving)});
  return next;
}

/// Is told which share of a level's work is done.
using level_progress = function_ref<void(double)>;

/// Lets `improve` work on the flow of each level, from the coarsest on, and writes the result.
CLESPAN_DECL void flow_from_coarse_to_fine(
    call& user, const term& moving, function_ref<void(double)> report,
    function_ref<void(const flow_level&, const array_ref& flow, level_progress)> improve) {
  const operation& op = user.op;
  user.needs_whole_image();
  const array_ref later = user.input_like_src("moving", moving);
  dims shape = user.extents();
  shape.insert(shape.begin(), shape.size());
  const array_ref& dst = user.dst(shape);
  if (dst.size() == 0) return;

  const dims kept = axes_that_count(user.extents());
  const dims extents = with_rank(squeezed(later).extents, (std::max)(kept.size(), std::size_t{2}));
  const standard_scale scale(op, user.src());
  std::vector<flow_level> levels{
      {&op, reshape_of(scale.of(user.src()), extents), reshape_of(scale.of(later), extents)}};
  auto work = static_cast<double>(later.size());
  for (;;) {
    const flow_level next = levels.back().coarser();
    if (next.reference.size() == levels.back().reference.size()) break;
    work += static_cast<double>(next.reference.size());
    levels.push_back(next);
  }

  array_ref flow;
  double done = 0;
  for (dims coarse; !levels.empty(); levels.pop_back()) {
    const flow_level& level = levels.back();
    const array_ref finer = level.fields(level.axes());
    if (coarse.empty()) {
      fill_with_zeros(op.line(), finer);
    } else {
      level.run("enlarge_flow", {reads(flow), xyz_argument(coarse, 1), writes(finer)});
    }
    flow = finer;
    coarse = level.reference.extents;
    const auto pixels = static_cast<double>(level.reference.size());
    improve(level, flow, [&](double share) { report((done + (share * pixels)) / work); });
    done += pixels;
  }

  if (kept.size() < shape[0]) store(op, 0, dst);
  for (std::size_t k = 0; k < kept.size(); ++k) {
    const array_ref component = slice_of(flow, 0, extents.size() - kept.size() + k);
    store(op, reshape_of(component, user.extents()), slice_of(dst, 0, kept[k]));
  }
}

CLESPAN_DECL void require_flow_count(const operation& op, std::string_view name, int count) {
  constexpr int most = 10000;
  if (count < 1 || count > most) {
    fail<argument_error>({op.name(), ": ", name, " is ", count, ", but must be from 1 to ", most});
  }
}

/// The mean of each of the `fields` over the window around each pixel.
CLESPAN_DECL array_ref average_flow_windows(const flow_level& level, const array_ref& fields,
                                            const optical_flow_ilk_options& options) {
  // Down the middle one of three axes, and perhaps along the last.
  const auto average = [&](const array_ref& src, bool along_x) {
    array_ref dst = level.op->temporary(src.type, src.extents);
    if (options.gaussian) {
      const double sigma = ((2.0 * options.radius) + 1) / 4;
      blur(*level.op, src, dst, std::vector{0.0, sigma, along_x ? sigma : 0}, {border::reflect});
    } else {
      filter_box(*level.op, src, dst, box_statistic::mean,
                 {along_x ? options.radius : 0, options.radius, 0}, {border::reflect});
    }
    return dst;
  };
  const auto [width, height, depth] = xyz_of(level.reference.extents);
  const std::size_t count = fields.size() / level.reference.size();
  const array_ref planes = average(reshape_of(fields, {count * depth, height, width}), true);
  return depth == 1 ? planes : average(reshape_of(planes, {count, depth, height * width}), false);
}

/// Gradients are the reference's, so that the windows' tensors are found once for a level.
CLESPAN_DECL void optical_flow_ilk(call& call, const term& moving,
                                   const optical_flow_ilk_options& options) {
  require_flow_count(call.op, "radius", options.radius);
  require_flow_count(call.op, "num_warp", options.num_warp);
  const auto improve = [&](const flow_level& level, const array_ref& flow, level_progress report) {
    array_ref tensors = level.fields(level.axes() * (level.axes() + 1) / 2);
    level.run("multiply_flow_gradients", {reads(level.reference), writes(tensors)});
    tensors = average_flow_windows(level, tensors, options);
    array_ref means = level.fields(level.axes());
    for (int warp = 0; warp <= options.num_warp; ++warp) {
      const bool goes_on = warp < options.num_warp;
      level.run("step_lucas_kanade",
                {reads(level.reference), reads(level.moving), reads(tensors), writes(means),
                 writes(flow), static_cast<cl_int>(warp > 0), static_cast<cl_int>(goes_on)});
      if (warp > 0) report(static_cast<double>(warp) / options.num_warp);
      if (goes_on) means = average_flow_windows(level, means, options);
    }
  };
  flow_from_coarse_to_fine(
      call, moving, [&](double done) { report_progress(call.op, options, done); }, improve);
}

CLESPAN_DECL void require_flow_weight(const operation& op, std::string_view name, double weight) {
  if (std::isnan(weight) || weight < 1e-6 || weight > 1e6) {
    fail<argument_error>({op.name(), ": ", name, " is ", weight, ", but must be from 1e-6 to 1e6"});
  }
}

CLESPAN_DECL void optical_flow_tvl1(call& call, const term& moving,
                                    const optical_flow_tvl1_options& options) {
  require_flow_weight(call.op, "attachment", options.attachment);
  require_flow_weight(call.op, "tightness", options.tightness);
  require_flow_count(call.op, "num_warp", options.num_warp);
  require_flow_count(call.op, "num_iter", options.num_iter);
  const auto tightness = static_cast<float>(options.tightness);
  const auto pull = static_cast<float>(options.attachment / 4 * options.tightness);
  const auto improve = [&](const flow_level& level, const array_ref& flow, level_progress report) {
    const array_ref mismatch = level.fields(level.axes() + 1);
    const array_ref duals = level.fields(level.axes() * level.axes());
    fill_with_zeros(call.op.line(), duals);
    for (int warp = 1; warp <= options.num_warp; ++warp) {
      level.run("linearize_flow_mismatch",
                {reads(level.reference), reads(level.moving), reads(flow), writes(mismatch)});
      for (int step = 0; step < options.num_iter; ++step) {
        level.run("step_flow_duals", {reads(flow), writes(duals), tightness});
        level.run("step_flow_primal",
                  {reads(mismatch), reads(duals), writes(flow), pull, tightness});
      }
      report(static_cast<double>(warp) / options.num_warp);
    }
  };
  flow_from_coarse_to_fine(
      call, moving, [&](double done) { report_progress(call.op, options, done); }, improve);
}

}  // namespace clespan::detail
