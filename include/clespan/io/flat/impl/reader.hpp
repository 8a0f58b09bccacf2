#pragma once

// The one loader of formats whose pixels are a row-major array after a header.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>

#include <clespan/io/flat/impl/streams.hpp>
#include <clespan/io/impl/array_reader.hpp>
#include <clespan/io/impl/samples.hpp>
#include <clespan/io/impl/stored_box.hpp>

namespace clespan::detail {

/// What such a header says.
struct flat_image {
  stored_axes axes;
  sample_coding coding;
  std::optional<image_placement> placement;
  std::shared_ptr<const byte_file> file;   // that has the pixels
  std::uint64_t offset = 0;                // of the first, in the stream if there is one
  stream_opener stream;                    // if they are packed
  std::uint64_t greatest_expansion = 1;    // of that
  std::uint64_t most_excess = UINT64_MAX;  // the bytes that may follow the last

  [[nodiscard]] std::size_t pixel_bytes(const std::filesystem::path& path) const {
    return checked_bytes(path, extents_of(axes), coding.bytes());
  }

  /// For formats in which a longer file means that the header is wrong. A line may end after it.
  void require_exact_length() { most_excess = 2; }

  /// Takes the pixels from the end of the file.
  void count_from_end(const std::filesystem::path& path) {
    offset = file->size() - std::min<std::uint64_t>(file->size(), pixel_bytes(path));
  }
};

/// The start of a file's stream, or as much as there is.
inline std::string head_of(const stream_opener& open, std::size_t count) {
  std::string head(count, '\0');
  head.resize(open()->read(reinterpret_cast<std::byte*>(head.data()), count));
  return head;
}

class flat_reader : public array_reader {
 public:
  flat_reader(const std::filesystem::path& name, const flat_image& image,
              const image_read_options& options)
      : array_reader(name),
        coding_(image.coding),
        array_{extents_of(image.axes), coding_.bytes(), image.offset},
        source_(image.file) {
    if (image.offset > PTRDIFF_MAX / 2) image.file->refuse_past_end();
    const std::uint64_t end = image.offset + image.pixel_bytes(path);
    if (!image.stream) {
      require_length(image.file->path(), image.file->size(), end, image.most_excess);
    } else if (end > capped_product(image.file->size(), image.greatest_expansion)) {
      image.file->refuse({"it is truncated or damaged: its ", image.file->size(),
                          " bytes cannot unpack to the ", end, " that its header needs"});
    }
    info.type = coding_.value_type();
    info.placement = image.placement;
    if (image.file->path() != path) info.files.push_back(image.file->path());
    set_axes(image.axes, options);

    // Channels that are interleaved with x are read along, and then dropped.
    row_ = dims(array_.extents.size(), 1);
    for (std::size_t axis = row_.size(); axis-- > 0;) {
      row_[axis] = array_.extents[axis];
      if (chosen().extents[axis] > 1) break;
    }
    set_block(row_);
    if (image.stream) open_stream(image, end);
  }

 private:
  /// Whole along the axes that follow the fastest chosen one.
  [[nodiscard]] box widened(box part) const {
    for (std::size_t axis = row_.size(); axis-- > 0;) {
      if (chosen().extents[axis] != 1) break;
      part.origin[axis] = 0;
      part.extents[axis] = array_.extents[axis];
    }
    return part;
  }

  void open_stream(const flat_image& image, std::uint64_t end) {
    const box all = widened(chosen());
    const box_runs runs(array_.extents, all);
    const auto place = [&](std::size_t pixel) { return array_.offset + (pixel * coding_.bytes()); };
    source_ = std::make_shared<streamed_bytes>(
        image.file->path(), image.stream,
        stream_span{place(runs.start(0)), place(runs.start(runs.count() - 1) + runs.length()), end,
                    image.most_excess});
    in_order = true;
  }

  void read_stored(const box& part, const strided_pixels& into) override {
    const box wide = widened(part);
    fill_densely(wide, part, into, [&](std::byte* values) {
      decode_into(values, coding_, wide.size(),
                  [&](std::byte* samples) { array_.read(*source_, wide, samples); });
    });
  }

  sample_coding coding_;
  stored_array array_;
  dims row_;
  std::shared_ptr<const byte_source> source_;
};

}  // namespace clespan::detail
