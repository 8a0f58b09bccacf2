#pragma once

#include <algorithm>
#include <cmath>

#include <clespan/engines/run_extremes.hpp>
#include <clespan/ops/morphology/grayscale_element.hpp>
#include <clespan/ops/morphology/impl/steps.hpp>

namespace clespan::detail {

/// The image in a type to which the element's heights can be added: exactly, if both are whole.
CLESPAN_DECL array_ref ready_for_heights(const filter_call& call, const element_data& element) {
  if (element.is_flat()) return call.src;
  bool is_whole = !is_real(call.src.type);
  double highest = 0;
  for (const element_run& run : element.runs) {
    is_whole = is_whole && run.height == std::floor(run.height);
    highest = (std::max)(highest, std::abs(run.height));
  }
  pixel_type type = call.op.working_real(call.src.type, call.src.type);
  if (is_whole) {
    const bool float_is_exact = call.src.pixel_bytes() <= 2 && highest <= 0x1p22;
    type = float_is_exact ? pixel_type::float32 : pixel_type::int64;
  }
  return type == call.src.type ? call.src : stored(call.op, convert(call.src, type));
}

CLESPAN_DECL void morph_over_runs(const filter_call& call, morphology what, const run_list& runs,
                                  const filter_options& options) {
  run_steps(call, what, [&](const filter_call& part, bool greatest, bool) {
    extreme_over_runs(part, greatest ? mirrored_runs(runs) : runs, greatest, options);
  });
}

/// As above, into a new buffer of the image's type.
CLESPAN_DECL term morphed_over_runs(const operation& op, const array_ref& image, morphology what,
                                    const run_list& runs, const filter_options& options) {
  const array_ref result = op.temporary(image.type, image.extents);
  morph_over_runs({op, image, result}, what, runs, options);
  return result;
}

CLESPAN_DECL void grayscale_by_element(const filter_call& call, morphology what,
                                       const element_data& element, const filter_options& options) {
  declare_reach(call, element, options.border, steps_in(what));
  const run_list runs = placed_runs(call, element);
  const array_ref image = ready_for_heights(call, element);
  if (element.is_flat() || image.type == call.dst.type) {
    morph_over_runs({call.op, image, call.dst}, what, runs, options);
  } else {
    store(call.op, morphed_over_runs(call.op, image, what, runs, options), call.dst);
  }
}

CLESPAN_DECL void residue_by_element(const filter_call& call, residue what,
                                     const element_data& element, const filter_options& options) {
  const bool is_hat = what == residue::top_hat || what == residue::bottom_hat;
  declare_reach(call, element, options.border, is_hat ? 2 : 1);
  const run_list runs = placed_runs(call, element);
  const array_ref pixels = ready_for_heights(call, element);
  const term image = pixels;
  const auto morphed = [&](morphology step) {
    return morphed_over_runs(call.op, pixels, step, runs, options);
  };
  if (is_hat) {
    store(call.op,
          what == residue::top_hat ? image - morphed(morphology::open)
                                   : morphed(morphology::close) - image,
          call.dst);
    return;
  }
  const term high = morphed(morphology::dilate);
  const term low = morphed(morphology::erode);
  store(call.op, what == residue::gradient ? high - low : (high - image) - (image - low), call.dst);
}

}  // namespace clespan::detail
