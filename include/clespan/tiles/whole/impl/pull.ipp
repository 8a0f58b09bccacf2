#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/expr/store.hpp>
#include <clespan/tiles/whole/passes.hpp>
#include <clespan/tiles/whole/pull.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string packed(const box& part) {
  std::vector<std::uint64_t> words;
  append_box(part, words);
  return std::string(bytes_of(words));
}

CLESPAN_DECL box unpacked(std::string_view bytes) {
  const auto words = values_in<std::uint64_t>(bytes);
  return box_in(words.data(), words.size() / 2);
}

/// Brings a box of a volume to the sink of the first process. In each round every process computes
/// one tile, and the first takes them in turn, so that it holds no more than two. Into a shared
/// sink each writes its own.
class tile_collector {
 public:
  tile_collector(std::string_view name, const volume_state& volume, const volume_ref& sink,
                 const dims& origin);

  void run(tile_work work);

 private:
  [[nodiscard]] const team& members() const { return volume_->members(); }

  /// Takes the next of `cores`, or as much of it as fits, and returns the box that `pixels` holds.
  box fetch(tile_job& job, tile_grid& grid, tile_work work, std::vector<box>& cores,
            std::string& pixels) const;

  void store(const box& part, std::string& pixels) const;

  /// False if no process had a tile.
  bool deliver(const std::string& place, std::string_view pixels) const;

  std::string_view name_;
  const volume_state* volume_;
  const volume_ref* sink_;
  box wanted_;
};

CLESPAN_DECL tile_collector::tile_collector(std::string_view name, const volume_state& volume,
                                            const volume_ref& sink, const dims& origin)
    : name_(name), volume_(&volume), sink_(&sink), wanted_{origin, sink.extents} {
  members().together([&] {
    if (members().rank > 0) return;
    box_of({nullptr, sink.type, volume.source.extents, 0, {}}, origin, sink.extents, name);
    volume_ref as_whole = sink;
    as_whole.extents = volume.source.extents;
    require_sink(name, volume.source, as_whole, true);
  });
  wanted_ = unpacked(members().gather(packed(wanted_), true).front());
}

CLESPAN_DECL void tile_collector::run(tile_work work) {
  volume_state quiet = *volume_;
  quiet.options.progress = nullptr;
  const box own = overlap_of(quiet.slab(), wanted_);
  std::vector<tile_job> job;
  tile_grid grid;
  members().together([&] {
    job.emplace_back(job_on(name_, quiet)).restrict_to(own);
    grid = job.front().plan(work);
  });
  std::vector<box> cores;  // the next one last
  for (std::size_t index = grid.size(); index-- > 0;) {
    const box core = overlap_of(grid.at(index).core, own);
    if (core.size() > 0) cores.push_back(core);
  }
  for (tile_progress progress{0, own.size()};;) {
    std::string place;
    std::string pixels;
    members().together([&] {
      if (cores.empty()) return;
      const box part = fetch(job.front(), grid, work, cores, pixels);
      place = packed(part);
      if (sink_->shared) store(part, pixels);
      progress.done += part.size();
      if (volume_->options.progress) volume_->options.progress(progress);
    });
    if (!deliver(place, pixels)) break;
  }
  if (sink_->shared) {
    sink_->commit();
    return;
  }
  members().together([&] {
    if (members().rank == 0 && sink_->commit) sink_->commit();
  });
}

CLESPAN_DECL void tile_collector::store(const box& part, std::string& pixels) const {
  pixels.reserve(sizeof(std::string));  // only a string on the heap is aligned
  sink_->move(seen_from(wanted_, part), pixels.data());
}

CLESPAN_DECL box tile_collector::fetch(tile_job& job, tile_grid& grid, tile_work work,
                                       std::vector<box>& cores, std::string& pixels) const {
  box core = cores.back();
  cores.pop_back();
  for (;;) {
    pixels.resize(core.size() * sink_->pixel_bytes());
    const auto download_core = [&](const array_ref& tile, tile_place place) {
      place.core = core;
      download_into(pixels.data(), tile.home(), work(tile, place));
      return array_ref{};
    };
    const tile_grid single{grid.volume, grid.halo, core, core.extents,
                           dims(core.extents.size(), 1)};
    try {
      job.walk(single, download_core, false);
      return core;
    } catch (const out_of_memory&) {
      if (core.size() == 1) throw;
      cores.push_back(halve(core));
    } catch (const halo_too_narrow& narrow) {
      raise_to(grid.halo, narrow.needed);
    }
  }
}

CLESPAN_DECL bool tile_collector::deliver(const std::string& place, std::string_view pixels) const {
  const std::vector<std::string> places = members().gather(place, true);
  bool any = false;
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    if (places[rank].empty()) continue;
    any = true;
    if (sink_->shared) continue;
    std::vector<std::string> parts = members().gather(rank == members().rank ? pixels : "", false);
    members().together([&] {
      if (members().rank == 0) store(unpacked(places[rank]), parts[rank]);
    });
  }
  return any;
}

CLESPAN_DECL void require_whole_sink(std::string_view name, const volume_state& volume,
                                     const volume_ref& sink) {
  volume.members().together([&] {
    if (volume.group.rank() == 0) require_shape(name, "dst", sink.extents, volume.source.extents);
  });
}

CLESPAN_DECL void pull_volume(std::string_view name, const volume_state& volume,
                              const volume_ref& sink, const dims& origin) {
  const auto work = [&](const array_ref& pixels, const tile_place& place) {
    const operation op(name, pixels);
    array_ref core = volume.core(op, pixels, place);
    if (core.type == sink.type) return core;
    array_ref converted = op.temporary(sink.type, core.extents);
    convert_pixels(op, core, converted, rounding::toward_zero);
    return converted;
  };
  const team& members = volume.members();
  members.together([&] {
    for (const volume_ref& other : volume.also_reads) require_apart(name, other, sink, true);
  });
  if (!origin.empty()) {
    tile_collector(name, volume, sink, origin).run(work);
  } else if (members.size > 1 && !sink.shared) {
    require_whole_sink(name, volume, sink);
    tile_collector(name, volume, sink, dims(sink.extents.size())).run(work);
  } else {
    std::vector<tile_job> job;
    members.together([&] {
      job.emplace_back(job_on(name, volume)).set_sink(sink);
      job.front().run(work);
    });
    if (sink.shared) {
      sink.commit();
    } else {
      job.front().commit();
    }
  }
}

}  // namespace clespan::detail
