#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string_view>
#include <vector>

#include <clespan/tiles/whole/box_reader.hpp>
#include <clespan/tiles/whole/object_batches.hpp>
#include <clespan/tiles/whole/passes.hpp>

namespace clespan::detail {

/// Some objects, by their places among all.
class object_batch {
 public:
  object_batch(const std::vector<label_statistics<3>>& objects, const dims& volume, dims places)
      : objects_(&objects), volume_(&volume), places_(std::move(places)) {}

  [[nodiscard]] const dims& places() const { return places_; }

  /// With a pixel more on each side, so that no axis is lost.
  [[nodiscard]] box bounds() const {
    const std::size_t rank = volume_->size();
    box all{dims(rank, SIZE_MAX), dims(rank)};
    for (std::size_t axis = 0; axis < rank; ++axis) {
      std::size_t last = 0;
      for (const std::size_t place : places_) {
        const label_statistics<3>& row = (*objects_)[place];
        all.origin[axis] =
            (std::min<std::size_t>)(all.origin[axis], row.bbox_min.at(axis + 3 - rank));
        last = (std::max<std::size_t>)(last, row.bbox_max.at(axis + 3 - rank));
      }
      all.extents[axis] = last + 1 - all.origin[axis];
    }
    return grown(all, dims(rank, 1), *volume_);
  }

  /// Across the longest axis. It keeps the first half, and the second is returned.
  object_batch split() {
    const dims extents = in_three_axes(bounds()).extents;
    const auto axis = static_cast<std::size_t>(std::max_element(extents.begin(), extents.end()) -
                                               extents.begin());
    const auto middle = places_.begin() + static_cast<std::ptrdiff_t>(places_.size() / 2);
    std::nth_element(places_.begin(), middle, places_.end(), [&](std::size_t a, std::size_t b) {
      return (*objects_)[a].centroid.at(axis) < (*objects_)[b].centroid.at(axis);
    });
    object_batch second(*objects_, *volume_, {middle, places_.end()});
    places_.erase(middle, places_.end());
    return second;
  }

 private:
  const std::vector<label_statistics<3>>* objects_;
  const dims* volume_;
  dims places_;
};

/// Those of the objects that begin in this process's slab.
CLESPAN_DECL std::vector<object_batch> own_batches(const volume_state& labels,
                                                   const std::vector<label_statistics<3>>& objects,
                                                   std::size_t most_pixels) {
  const box slab = in_three_axes(labels.slab());
  dims own;
  for (std::size_t place = 0; place < objects.size(); ++place) {
    const auto& corner = objects[place].bbox_min;
    if (intersect(slab, {{corner.begin(), corner.end()}, dims(3, 1)})) own.push_back(place);
  }
  std::vector<object_batch> batches;
  std::vector<object_batch> open;
  if (!own.empty()) open.emplace_back(objects, labels.source.extents, std::move(own));
  while (!open.empty()) {
    if (open.back().places().size() > 1 && open.back().bounds().size() > most_pixels) {
      object_batch second = open.back().split();
      open.push_back(std::move(second));
    } else {
      batches.push_back(std::move(open.back()));
      open.pop_back();
    }
  }
  return batches;
}

CLESPAN_DECL void for_each_batch(std::string_view name, std::string_view purpose,
                                 const std::vector<named_volume>& inputs,
                                 const std::vector<label_statistics<3>>& objects,
                                 batch_visitor visit) {
  constexpr std::size_t bytes_for_a_pixel = 40;
  const volume_state& labels = inputs.front().volume;
  std::deque<box_reader> readers;
  for (const named_volume& input : inputs) readers.emplace_back(input.volume);
  const auto try_batch = [&](const operation& op, const tile_place& place,
                             const object_batch& batch) {
    const box bounds = batch.bounds();
    try {
      std::vector<array_ref> images;
      images.reserve(readers.size());
      for (box_reader& reader : readers) images.push_back(reader.read(op, bounds, place));
      visit(op, images, batch.places());
      return true;
    } catch (const out_of_memory&) {
      if (batch.places().size() > 1) return false;
      fail<out_of_memory>({name, ": ", purpose, " needs each object at once, but label ",
                           objects[batch.places().front()].label, " lies in a box of shape ",
                           bounds.extents, ", which is too large for the memory budget"});
    }
  };
  labels.members().together([&] {
    const std::size_t most_pixels =
        (std::min)(job_on(name, labels).budget() / bytes_for_a_pixel, std::size_t{1} << 26U);
    const std::vector<object_batch> batches = own_batches(labels, objects, most_pixels);
    // The batches are the pixels of a row, so that devices share them as they do tiles.
    volume_state row = derived_from(labels, pixel_type::uint8, {}, {batches.size()});
    row.options.largest_tile = {1};
    row.options.working_bytes_per_pixel = 1;
    tile_job job = job_on(name, row);
    job.restrict_to(box_over(row.source.extents));
    job.run([&](const array_ref& pixels, const tile_place& place) {
      for (std::vector open{batches[place.core.origin[0]]}; !open.empty();) {
        if (try_batch(operation(name, pixels), place, open.back())) {
          open.pop_back();
        } else {
          object_batch second = open.back().split();
          open.push_back(std::move(second));
        }
      }
      return array_ref{};
    });
  });
}

}  // namespace clespan::detail
