#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <vector>

#include <clespan/io/boxes.hpp>
#include <clespan/io/tiff/pages.hpp>
#include <clespan/io/tiff/write.hpp>

namespace clespan {
namespace detail {

/// An uncompressed draft whose pixels come in any order. A page is appended when a box first
/// reaches it or a later one; what is missing of it then is written over zeros afterwards.
class tiff_assembly {
 public:
  tiff_assembly(const std::filesystem::path& path, pixel_type type, const dims& extents,
                const tiff_write_options& options)
      : ledger_(path, extents),
        plan_(path, type, extents, options),
        area_(plan_.height * plan_.width),
        pixel_bytes_(facts(type).bytes),
        draft_(std::make_unique<draft_file>(path)) {
    tiff_plan plain = plan_;
    plain.compression = tiff_compression::none;
    writer_ = std::make_unique<tiff_writer>(path, draft_->path(), plain);
  }

  void write(const box& part, const void* pixels) {
    ledger_.write(part, [&] {
      const box_runs runs(ledger_.extents(), part);
      const auto* next = static_cast<const std::byte*>(pixels);
      const std::size_t length = (std::min)(runs.length(), area_);
      for (std::size_t run = 0, count = runs.count(); run < count; ++run) {
        for (std::size_t done = 0; done < runs.length(); done += length) {
          store(runs.start(run) + done, length, next);
          next += length * pixel_bytes_;
        }
      }
    });
  }

  void commit() {
    ledger_.close();
    const std::unique_ptr<draft_file> draft = std::move(draft_);
    std::unique_ptr<tiff_writer> writer = std::move(writer_);
    if (page_starts_.size() < plan_.depth) {
      writer->file().refuse({"boxes overlapped, and its last slice was not given"});
    }
    if (plan_.compression == tiff_compression::none) {
      writer.reset();
      draft->commit();
      return;
    }
    write_pages(ledger_.path(), plan_, [&](std::size_t first, std::size_t count, void* strip) {
      if (!read_bytes(writer->file(), offset_of(first), strip, count * pixel_bytes_)) {
        writer->file().refuse({"its draft cannot be read back"});
      }
    });
  }

 private:
  [[nodiscard]] std::uint64_t offset_of(std::size_t pixel) const {
    return page_starts_[pixel / area_] + (pixel % area_ * pixel_bytes_);
  }

  /// Consecutive pixels of one page.
  void store(std::size_t start, std::size_t length, const std::byte* pixels) {
    if (length == area_ && start == page_starts_.size() * area_) {
      append([&](std::size_t first, std::size_t count, void* strip) {
        std::memcpy(strip, pixels + ((first - start) * pixel_bytes_), count * pixel_bytes_);
      });
      return;
    }
    while (page_starts_.size() <= start / area_) {
      append([&](std::size_t, std::size_t count, void* strip) {
        std::memset(strip, 0, count * pixel_bytes_);
      });
    }
    writer_->overwrite(offset_of(start), pixels, length * pixel_bytes_);
  }

  void append(tiff_strip_filler fill) { page_starts_.push_back(writer_->append_page(fill)); }

  sink_ledger ledger_;
  tiff_plan plan_;
  std::size_t area_;
  std::size_t pixel_bytes_;
  std::unique_ptr<draft_file> draft_;
  std::unique_ptr<tiff_writer> writer_;  // closed before the draft is removed
  std::vector<std::uint64_t> page_starts_;
};

}  // namespace detail

/// A TIFF file that is written box by box, in any order: a region_sink. commit() leaves the file
/// that write_tiff() would. Until then an old file stays as it was, and the destructor removes what
/// was written. Errors are as in write_tiff(). One thread at a time may use it.
template <pixel T, std::size_t Rank = 3>
class tiff_sink {
  static_assert(Rank == 2 || Rank == 3, "clespan: a TIFF image has rank 2 or 3");

 public:
  using value_type = T;  ///< The file's pixel type.

  /// Starts a draft beside `path`. A compressed file is made from an uncompressed draft, so the
  /// disk needs room for both.
  tiff_sink(const std::filesystem::path& path, const clespan::shape<Rank>& extents,
            const tiff_write_options& options = {})
      : shape_(extents),
        file_(std::make_unique<detail::tiff_assembly>(path, pixel_type_of<T>,
                                                      detail::dims_of(extents), options)) {}

  /// (z, y, x), or (y, x).
  [[nodiscard]] clespan::shape<Rank> shape() const { return shape_; }

  /// Stores the box at `origin`. Throws shape_error if that reaches outside.
  void write(const position<Rank>& origin, const region_view<const T, Rank>& pixels) {
    file_->write(detail::box_at(origin, pixels), pixels.data_handle());
  }

  /// Gives the file its name. Throws io_error if too few pixels were written, or a write failed.
  void commit() { file_->commit(); }

 private:
  clespan::shape<Rank> shape_;
  std::unique_ptr<detail::tiff_assembly> file_;
};

}  // namespace clespan
