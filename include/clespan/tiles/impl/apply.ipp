#pragma once

#include <clespan/array/reach.hpp>
#include <clespan/tiles/apply.hpp>
#include <clespan/tiles/job.hpp>
#include <clespan/tiles/trace.hpp>

namespace clespan::detail {

/// A user's callable, followed at each call.
struct traced_work {
  trace_rules rules;
  tile_work work;

  array_ref operator()(const array_ref& pixels, const tile_place& place) const {
    dims reached(place.volume.size());
    return traced(rules, pixels, place, reached, [&] { return work(pixels, place); });
  }
};

CLESPAN_DECL void apply_in_tiles(const volume_ref& src, const volume_ref& dst, tile_work work,
                                 const tile_options& options) {
  tile_job job("apply_tiled", src, options);
  job.set_sink(dst);
  job.run(traced_work{{"apply_tiled", options.halo, options.halo}, work});
  job.commit();
}

CLESPAN_DECL planned_tiles plan_in_tiles(const volume_ref& src, pixel_type result, tile_work work,
                                         const tile_options& options) {
  tile_job job("plan_tiles", src, options);
  job.expect_result(result);
  const tile_grid grid = job.plan(traced_work{{"plan_tiles", options.halo, options.halo}, work});
  return {grid, job.peak_bytes(grid)};
}

CLESPAN_DECL void visit_tiles(const volume_ref& src, tile_work visit, const tile_options& options) {
  tile_job("for_each_tile", src, options)
      .run(traced_work{{"for_each_tile", options.halo, options.halo, true}, visit});
}

CLESPAN_DECL void note_place_known() {
  if (reach_observer* observer = reach_observer::current()) observer->knows_place = true;
}

CLESPAN_DECL by_tile_scope::by_tile_scope() {
  if (reach_observer* observer = reach_observer::current()) {
    ++observer->by_tile_depth;
    observer->was_by_tile = true;
  }
}

CLESPAN_DECL by_tile_scope::~by_tile_scope() {
  if (reach_observer* observer = reach_observer::current()) --observer->by_tile_depth;
}

}  // namespace clespan::detail
