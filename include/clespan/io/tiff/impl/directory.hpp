#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/io/tiff/impl/file.hpp>

namespace clespan::detail {

/// The tags of one page as they are stored. libtiff hides a tag that comes twice, and passes over a
/// tag or a link that is cut off, which would change the meaning of the pages unnoticed.
class tiff_directory {
 public:
  struct entry {
    std::uint64_t tag;
    std::uint64_t count;
    std::uint64_t value_bytes;
    std::uint64_t offset;  // of the first value
  };

  tiff_directory(const tiff_file& file, std::uint64_t offset)
      : tiff_directory(*file.stored(), offset) {}

  tiff_directory(const byte_file& file, std::uint64_t offset)
      : file_(&file), highest_first_(bytes_at(0, 1) == "M") {
    const std::size_t wide = number_at(2, 2) == TIFF_VERSION_BIG ? 8 : 4;
    const std::size_t count_bytes = wide == 8 ? 8 : 2;
    const std::size_t entry_bytes = 4 + (2 * wide);
    const std::uint64_t first = offset + count_bytes;
    const std::string table =
        bytes_at(first, capped_product(number_at(offset, count_bytes), entry_bytes));
    static_cast<void>(number_at(first + table.size(), wide));  // the link to the next
    end_ = first + table.size() + wide;
    for (std::size_t at = 0; at < table.size(); at += entry_bytes) {
      const auto field = [&](std::size_t start, std::size_t bytes) {
        return number_in(std::string_view(table).substr(at + start, bytes));
      };
      const std::uint64_t type = field(2, 2);
      if (type > TIFF_IFD8) continue;
      entry found{field(0, 2), field(4, wide),
                  static_cast<std::uint64_t>(TIFFDataWidth(static_cast<TIFFDataType>(type))),
                  first + at + 4 + wide};
      const std::uint64_t bytes = capped_product(found.count, found.value_bytes);
      if (bytes > wide) found.offset = field(4 + wide, wide);
      if (file_->holds(found.offset, bytes)) end_ = (std::max)(end_, found.offset + bytes);
      entries_.push_back(found);
    }
  }

  /// Null if the page lacks the tag.
  [[nodiscard]] const entry* find(std::uint32_t tag) const {
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const entry& each) { return each.tag == tag; });
    return found == entries_.end() ? nullptr : &*found;
  }

  /// Where the directory and its values end.
  [[nodiscard]] std::uint64_t end() const { return end_; }

  /// tifffile and Micro-Manager may write two.
  [[nodiscard]] std::vector<std::string> descriptions() const {
    std::vector<std::string> texts;
    for (const entry& each : entries_) {
      if (each.tag != TIFFTAG_IMAGEDESCRIPTION || texts.size() == most_descriptions) continue;
      std::string words = bytes_at(each.offset, each.count);
      words.resize((std::min)(words.size(), words.find('\0')));
      texts.push_back(std::move(words));
    }
    return texts;
  }

  /// One of a tag's whole numbers, or 0 if there are not so many.
  [[nodiscard]] std::uint64_t number(std::uint32_t tag, std::uint64_t index = 0) const {
    const entry* found = find(tag);
    if (found == nullptr || index >= found->count) return 0;
    return number_at(found->offset + (index * found->value_bytes), found->value_bytes);
  }

  [[nodiscard]] std::uint64_t number_at(std::uint64_t offset, std::uint64_t bytes) const {
    return number_in(bytes_at(offset, bytes));
  }

  [[nodiscard]] std::string bytes_at(std::uint64_t offset, std::uint64_t count) const {
    if (!file_->holds(offset, count)) {
      file_->refuse(
          {"it is truncated or damaged: the tags or the description of a page lie past "
           "its end"});
    }
    return file_->bytes_at(offset, count);
  }

 private:
  static constexpr std::size_t most_descriptions = 4;

  [[nodiscard]] std::uint64_t number_in(std::string_view bytes) const {
    std::uint64_t value = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      value = (value << 8U) |
              static_cast<std::uint8_t>(bytes[highest_first_ ? at : bytes.size() - 1 - at]);
    }
    return value;
  }

  const byte_file* file_;
  bool highest_first_;
  std::vector<entry> entries_;
  std::uint64_t end_ = 0;
};

}  // namespace clespan::detail
