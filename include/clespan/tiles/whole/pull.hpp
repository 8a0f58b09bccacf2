#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <clespan/ops/pointwise/map.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline box overlap_of(box a, const box& b) {
  for (std::size_t axis = 0; axis < a.origin.size(); ++axis) {
    const std::size_t end =
        (std::min)(a.origin[axis] + a.extents[axis], b.origin[axis] + b.extents[axis]);
    a.origin[axis] = (std::max)(a.origin[axis], b.origin[axis]);
    a.extents[axis] = end - (std::min)(end, a.origin[axis]);
  }
  return a;
}

/// A box as bytes, and back.
inline std::string packed(const box& part) {
  return text({bytes_of(part.origin), bytes_of(part.extents)});
}

inline box unpacked(std::string_view bytes) {
  const std::size_t half = bytes.size() / 2;
  return {values_in<std::size_t>(bytes.substr(0, half)),
          values_in<std::size_t>(bytes.substr(half))};
}

/// Brings a box of a volume to the sink of the first process. In each round every process computes
/// one tile, and the first takes them in turn, so that it holds no more than two.
class tile_collector {
 public:
  CLESPAN_HOST_CONTROL tile_collector(std::string_view name, const volume_state& volume,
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

  CLESPAN_HOST_CONTROL void run(tile_work work) {
    volume_state quiet = *volume_;
    quiet.options.progress = nullptr;
    const box own = overlap_of(quiet.slab(), wanted_);
    light_vector<tile_job> job;
    tile_grid grid;
    members().together([&] {
      job.push_back(job_on(name_, quiet)).restrict_to(own);
      grid = quiet.has_grid() ? quiet.grid : job.front().plan(work);
    });
    light_vector<box> cores;  // the next one last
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
        progress.done += part.size();
        if (volume_->options.progress) volume_->options.progress(progress);
      });
      if (!deliver(place, pixels)) break;
    }
    members().together([&] {
      if (members().rank == 0 && sink_->commit) sink_->commit();
    });
  }

 private:
  [[nodiscard]] const team& members() const { return volume_->members(); }

  /// Takes the next of `cores`, or as much of it as fits, and returns the box that `pixels` holds.
  CLESPAN_HOST_CONTROL box fetch(tile_job& job, const tile_grid& grid, tile_work work,
                                 light_vector<box>& cores, std::string& pixels) const {
    box core = cores.back();
    cores.pop_back();
    for (;; cores.push_back(halve(core))) {
      pixels.resize(core.size() * sink_->pixel_bytes());
      const auto download_core = [&](const array_ref& tile, tile_place place) {
        place.core = core;
        download_into(pixels.data(), tile.home(), work(tile, place));
        return array_ref{};
      };
      tile_grid single{grid.volume, grid.halo, core, core.extents, dims(core.extents.size(), 1)};
      if (volume_->has_grid()) {  // the very tile that the labels were found in, halo and all
        single.region = grid.holding(core.origin).core;
        single.core = grid.core;
      }
      try {
        job.walk(single, download_core, false);
        return core;
      } catch (const out_of_memory&) {
        if (core.size() == 1) throw;
      }
    }
  }

  /// False if no process had a tile.
  CLESPAN_HOST_CONTROL bool deliver(const std::string& place, std::string_view pixels) const {
    const std::vector<std::string> places = members().gather(place, true);
    bool any = false;
    for (std::size_t rank = 0; rank < places.size(); ++rank) {
      if (places[rank].empty()) continue;
      any = true;
      std::vector<std::string> parts =
          members().gather(rank == members().rank ? pixels : "", false);
      members().together([&] {
        if (members().rank > 0) return;
        box part = unpacked(places[rank]);
        for (std::size_t axis = 0; axis < part.origin.size(); ++axis) {
          part.origin[axis] -= wanted_.origin[axis];
        }
        parts[rank].reserve(sizeof(std::string));  // only a string on the heap is aligned
        sink_->move(part, parts[rank].data());
      });
    }
    return any;
  }

  std::string_view name_;
  const volume_state* volume_;
  const volume_ref* sink_;
  box wanted_;
};

CLESPAN_HOST_CONTROL inline void require_whole_sink(std::string_view name,
                                                    const volume_state& volume,
                                                    const volume_ref& sink) {
  volume.members().together([&] {
    if (volume.group.rank() == 0) require_shape(name, "dst", sink.extents, volume.source.extents);
  });
}

/// Writes all of a volume, or with an `origin` a box of it, in the sink's pixel type.
CLESPAN_HOST_CONTROL inline void pull_volume(std::string_view name, const volume_state& volume,
                                             const volume_ref& sink, const dims& origin = {}) {
  const auto work = [&](const array_ref& pixels, const tile_place& place) {
    const operation op(name, pixels);
    array_ref core = volume.core(op, pixels, place);
    if (core.type == sink.type) return core;
    array_ref converted = op.temporary(sink.type, core.extents);
    convert_pixels(op, core, converted, rounding::toward_zero);
    return converted;
  };
  // The tiles of labels leave room for 4 more bytes a pixel. The collector can take them in parts.
  const bool may_not_fit =
      volume.has_grid() &&
      (!volume.is_bare_labels || (sink.type != volume.type && sink.pixel_bytes() > 2));
  if (!origin.empty()) {
    tile_collector(name, volume, sink, origin).run(work);
  } else if (volume.group.size() > 1 || may_not_fit) {
    require_whole_sink(name, volume, sink);
    tile_collector(name, volume, sink, dims(sink.extents.size())).run(work);
  } else {
    tile_job job = job_on(name, volume);
    job.set_sink(sink);
    if (volume.has_grid()) {
      job.walk(volume.grid, work, true);
    } else {
      job.run(work);
    }
    job.commit();
  }
}

template <std::size_t Rank, class Sink>
volume_ref sink_of_rank(Sink& dst) {
  static_assert(volume_rank<Sink> == Rank, "clespan: src and dst differ in rank");
  return sink_of(dst);
}

template <class T, std::size_t Rank, class Sink>
volume_ref matching_sink(Sink& dst) {
  static_assert(pixel_type_of<volume_pixel<Sink>> == pixel_type_of<T>,
                "clespan: dst must have the volume's pixel type; convert in a step of map()");
  return sink_of_rank<Rank>(dst);
}

}  // namespace detail

/// Computes a volume into a sink or host view, and commits that. In a group of processes, the
/// first one's `dst` gets all the pixels, and the others' are left alone and may have any shape.
/// Throws as apply_tiled() does.
template <class T, std::size_t Rank, tile_sink Sink>
void pull(const tiled_volume<T, Rank>& src, Sink&& dst) {
  detail::pull_volume("pull", detail::state_of(src), detail::matching_sink<T, Rank>(dst));
}

/// As above, for the box of `dst`'s shape at `origin`; in a group, at the first process's `origin`.
/// Only the tiles that it touches are computed. Throws shape_error if it reaches outside.
template <class T, std::size_t Rank, tile_sink Sink>
void pull(const tiled_volume<T, Rank>& src, Sink&& dst,
          const std::type_identity_t<position<Rank>>& origin) {
  detail::pull_volume("pull", detail::state_of(src), detail::matching_sink<T, Rank>(dst),
                      detail::dims_of(origin));
}

/// As above, into a new host array. In a group, it is empty on all processes but the first.
template <class T, std::size_t Rank>
[[nodiscard]] host_array<T, Rank> pull(const tiled_volume<T, Rank>& src) {
  const detail::team& members = detail::state_of(src).members();
  host_array<T, Rank> dst;
  members.together([&] {
    if (members.rank == 0) dst.resize(src.shape());
  });
  clespan::pull(src, dst);
  return dst;
}

}  // namespace clespan
