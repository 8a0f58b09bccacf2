#pragma once

#include <cstddef>
#include <string_view>

#include <clespan/tiles/whole/kept_cores.hpp>
#include <clespan/tiles/whole/passes.hpp>

namespace clespan::detail {

CLESPAN_DECL tile_job job_on(std::string_view name, const volume_state& volume) {
  tile_options options = volume.options;
  options.progress = [&volume](const tile_progress& progress) {
    volume.members().check();
    if (volume.options.progress) volume.options.progress(progress);
  };
  tile_job job(name, volume.source, options);
  job.restrict_to(volume.slab());
  job.read_through(volume.cache.get());
  if (volume.kept) {
    job.spare_source([kept = volume.kept](const box& core) { return kept->covers(core); });
  }
  if (volume.has_grid()) job.widen(volume.grid.halo);
  return job;
}

CLESPAN_DECL box halve(box& part) {
  std::size_t axis = 0;
  for (std::size_t other = 1; other < part.extents.size(); ++other) {
    if (part.extents[other] > part.extents[axis]) axis = other;
  }
  box second = part;
  part.extents[axis] /= 2;
  second.origin[axis] += part.extents[axis];
  second.extents[axis] -= part.extents[axis];
  return second;
}

CLESPAN_DECL void in_halves(tile_place place, function_ref<void(const tile_place&)> work) {
  try {
    work(place);
    return;
  } catch (const out_of_memory&) {
    if (place.core.size() == 1) throw;
  }
  const box second = halve(place.core);
  in_halves(place, work);
  place.core = second;
  in_halves(place, work);
}

CLESPAN_DECL volume_passes::volume_passes(std::string_view name, const volume_state& volume,
                                          std::size_t passes)
    : name_(name), volume_(&volume) {
  volume.members().together([&] { job_.emplace_back(job_on(name, volume)).expect_passes(passes); });
}

CLESPAN_DECL void volume_passes::run(visitor visit) {
  const auto work = [&](const array_ref& pixels, const tile_place& place) {
    const auto visit_part = [&](const tile_place& part) {
      visit(operation(name_, pixels), pixels, part);
    };
    if (volume_->has_grid()) {
      in_halves(place, visit_part);
    } else {
      visit_part(place);
    }
    return array_ref{};
  };
  volume_->members().together([&] {
    if (volume_->has_grid()) {
      job_.front().walk(volume_->grid, work, false);
    } else {
      job_.front().run(work);
    }
  });
}

CLESPAN_DECL box in_three_axes(const box& part) {
  box padded = box_over(dims(3, 1));
  for (std::size_t axis = 0, rank = part.extents.size(); axis < rank; ++axis) {
    padded.origin[axis + 3 - rank] = part.origin[axis];
    padded.extents[axis + 3 - rank] = part.extents[axis];
  }
  return padded;
}

CLESPAN_DECL array_ref part_of(const array_ref& pixels, const box& whole, const box& part) {
  return core_of(pixels, {0, part, whole});
}

}  // namespace clespan::detail
