#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <utility>

#include <clespan/base/impl/open_draft.hpp>
#include <clespan/base/impl/size_limit.hpp>
#include <clespan/io/impl/boxes.hpp>
#include <clespan/io/impl/stored_box.hpp>
#include <clespan/io/impl/strided.hpp>

namespace clespan::detail {

class raw_reader {
 public:
  raw_reader(const std::filesystem::path& path, pixel_type type, dims extents, std::uint64_t offset,
             std::endian byte_order)
      : type_(type),
        array_{std::move(extents), facts(type).bytes, offset},
        bytes_(dense_bytes(array_.extents, array_.pixel_bytes)),
        byte_order_(byte_order),
        file_(path) {
    require_length();
  }

  void read(const box& part, void* pixels) const {
    require_inside("read", file_.path(), part, array_.extents);
    if (part.size() == 0) return;
    require_length();
    array_.read(file_, part, static_cast<std::byte*>(pixels));
    reorder_bytes(pixels, part.size(), array_.pixel_bytes, byte_order_);
  }

 private:
  void require_length() const {
    const std::uint64_t length = file_.size_now();
    if (length < array_.offset || length - array_.offset < bytes_) {
      file_.refuse({"it has ", length, " bytes, but ", name_of(type_), " pixels of shape ",
                    array_.extents, " need ", bytes_, " from offset ", array_.offset});
    }
  }

  pixel_type type_;
  stored_array array_;
  std::size_t bytes_;
  std::endian byte_order_;
  byte_file file_;
};

class raw_writer {
 public:
  raw_writer(const std::filesystem::path& path, pixel_type type, const dims& extents)
      : ledger_(path, extents), array_{extents, facts(type).bytes}, draft_(path) {
    const std::size_t bytes = dense_bytes(extents, array_.pixel_bytes);
    const size_limit_as_error guard;
    // A file that cannot be so long is refused before any work.
    if (bytes > 0) draft_.file.write(bytes - 1, "", 1);
  }

  void write(const box& part, const void* pixels) {
    ledger_.write(part, [&] {
      const size_limit_as_error guard;
      array_.write(draft_.file, part, pixels);
    });
  }

  void commit() {
    ledger_.close();
    draft_.commit();
  }

 private:
  sink_ledger ledger_;
  stored_array array_;
  open_draft draft_;
};

}  // namespace clespan::detail
