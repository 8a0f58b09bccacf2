#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/io/impl/boxes.hpp>
#include <clespan/io/tiff/impl/writer.hpp>

namespace clespan::detail {

/// A file whose pixels come in any order, into an uncompressed draft.
class tiff_assembly : public image_writer {
 public:
  explicit tiff_assembly(const image_plan& image)
      : ledger_(image.path, image.extents), plan_(image) {
    const size_limit_as_error guard;
    writer_ = std::make_unique<tiff_writer>(plan_);
  }

  void write(const box& part, const void* pixels) override {
    const std::lock_guard lock(mutex_);
    ledger_.write(part, [&] {
      const size_limit_as_error guard;
      box pages = part;  // the box's own pages, each by its first pixel
      for (const char name : page_axes) {
        if (plan_.has(name)) pages.extents[plan_.axes.find(name)] = 1;
      }
      for (std::size_t turn = 0, count = pages.size(); turn < count; ++turn) {
        for_each_piece(pages, turn, 1, [&](const box& corner, std::size_t) {
          store_page(part, corner.origin, static_cast<const std::byte*>(pixels));
        });
      }
    });
  }

  void commit() override {
    ledger_.close();
    const size_limit_as_error guard;
    const std::unique_ptr<tiff_writer> writer = std::move(writer_);
    given_bytes_.resize(plan_.pages());
    if (*std::min_element(given_bytes_.begin(), given_bytes_.end()) < plan_.page_bytes()) {
      fail<io_error>({"cannot write '", plan_.path.string(),
                      "': boxes overlapped, and some pixels were not given"});
    }
    if (plan_.compression == image_compression::none) {
      writer->commit_stored();
      return;
    }
    spares<work_buffer> buffers;
    tiff_writer(plan_).commit_given([&](std::size_t offset, std::size_t count, auto use) {
      buffers.lend([&](work_buffer& buffer) {
        std::byte* pixels = buffer.room_for(count);
        writer->load(offset, pixels, count);
        use(pixels);
      });
    });
  }

 private:
  static constexpr std::string_view page_axes = "YXS";

  /// Stores what the box holds of the page whose first pixel in it is at `corner`.
  void store_page(const box& part, const dims& corner, const std::byte* pixels) {
    box in_part = box_over(dims(corner.size(), 1));
    box in_page;
    dims page_extents;
    for (std::size_t axis = 0; axis < corner.size(); ++axis) {
      in_part.origin[axis] = corner[axis] - part.origin[axis];
      if (page_axes.find(plan_.axes[axis]) == std::string_view::npos) continue;
      in_part.extents[axis] = part.extents[axis];
      in_page.origin.push_back(part.origin[axis]);
      in_page.extents.push_back(part.extents[axis]);
      page_extents.push_back(plan_.extents[axis]);
    }
    std::size_t page = 0;
    for (const char name : {'T', 'Z', 'C'}) {
      if (plan_.has(name)) page = (page * plan_.extent(name)) + corner[plan_.axes.find(name)];
    }
    const std::size_t pixel_bytes = facts(plan_.type).bytes;
    const std::byte* next = gather(pixels, box_runs(part.extents, in_part), pixel_bytes);
    const box_runs runs(page_extents, in_page);
    const std::size_t bytes = runs.length() * pixel_bytes;
    runs.for_each([&](std::size_t start) {
      writer_->store((page * plan_.page_bytes()) + (start * pixel_bytes), next, bytes);
      next += bytes;
    });
    if (page >= given_bytes_.size()) given_bytes_.resize(page + 1);
    given_bytes_[page] += in_page.size() * pixel_bytes;
  }

  /// The runs one after another. There are several where another axis follows y.
  const std::byte* gather(const std::byte* pixels, const box_runs& runs, std::size_t pixel_bytes) {
    if (runs.count() == 1) return pixels + (runs.start(0) * pixel_bytes);
    const std::size_t bytes = runs.length() * pixel_bytes;
    gathered_.resize(runs.count() * bytes);
    std::byte* next = gathered_.data();
    runs.for_each([&](std::size_t start) {
      std::memcpy(next, pixels + (start * pixel_bytes), bytes);
      next += bytes;
    });
    return gathered_.data();
  }

  std::mutex mutex_;
  sink_ledger ledger_;
  tiff_plan plan_;
  std::unique_ptr<tiff_writer> writer_;
  std::vector<std::size_t> given_bytes_;  // for each page
  std::vector<std::byte> gathered_;
};

}  // namespace clespan::detail
