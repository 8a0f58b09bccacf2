#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <clespan/tiles/whole/kept_cores.hpp>
#include <clespan/tiles/whole/passes.hpp>

namespace clespan::detail {

CLESPAN_DECL tile_job job_on(std::string_view name, const volume_state& volume,
                             std::size_t spanned_axis) {
  tile_options options = volume.options;
  options.progress = [&volume](const tile_progress& progress) {
    volume.members().check();
    if (volume.options.progress) volume.options.progress(progress);
  };
  tile_job job(name, volume.source, options);
  job.restrict_to(volume.slab(spanned_axis));
  job.span(spanned_axis);
  job.read_through(volume.cache.get());
  if (volume.kept) {
    job.spare_source([kept = volume.kept](const box& core) { return kept->covers(core); });
  }
  return job;
}

CLESPAN_DECL volume_passes::volume_passes(std::string_view name, const volume_state& volume,
                                          std::size_t passes, std::size_t spanned_axis)
    : name_(name), volume_(&volume) {
  volume.members().together(
      [&] { job_.emplace_back(job_on(name, volume, spanned_axis)).expect_passes(passes); });
}

CLESPAN_DECL void volume_passes::run(visitor visit) {
  volume_->members().together([&] { job_.front().run(work_of(visit)); });
}

CLESPAN_DECL void volume_passes::run_over(const std::vector<box>& boxes, visitor visit) {
  volume_->members().together([&] { job_.front().run_over(boxes, work_of(visit)); });
}

}  // namespace clespan::detail
