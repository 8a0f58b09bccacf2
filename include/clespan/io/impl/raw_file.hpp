#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include <clespan/base/impl/size_limit.hpp>
#include <clespan/io/impl/boxes.hpp>

namespace clespan::detail {

class file_descriptor {
 public:
  /// Errors name `shown` rather than the file itself, which may be a draft.
  file_descriptor(const std::filesystem::path& path, int flags, std::string_view verb,
                  const std::filesystem::path& shown)
      : number_(::open(path.c_str(), flags | O_CLOEXEC)) {
    if (number_ < 0) fail_file(verb, shown);
  }
  file_descriptor(const file_descriptor&) = delete;
  file_descriptor(file_descriptor&&) = delete;
  file_descriptor& operator=(const file_descriptor&) = delete;
  file_descriptor& operator=(file_descriptor&&) = delete;
  ~file_descriptor() { close(); }

  [[nodiscard]] int get() const noexcept { return number_; }

  /// Returns whether all went well: a network file system may report a full disk only now.
  bool close() noexcept { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

/// Maps one window of a file at a time, so that the pages behind it do not stay resident.
class raw_reader {
 public:
  raw_reader(std::filesystem::path path, pixel_type type, dims extents, std::uint64_t offset,
             std::endian byte_order)
      : path_(std::move(path)),
        type_(type),
        extents_(std::move(extents)),
        offset_(offset),
        byte_order_(byte_order),
        bytes_(dense_bytes(extents_, facts(type).bytes)),
        file_(path_, O_RDONLY | O_NONBLOCK, "read", path_) {  // a pipe must not make it wait
    require_length();
  }

  void read(const box& part, void* pixels) const {
    require_inside("read", path_, part, extents_);
    if (part.size() == 0) return;
    const std::size_t pixel_bytes = facts(type_).bytes;
    const box_runs runs(extents_, part);
    auto* next = static_cast<std::byte*>(pixels);
    window mapped;
    std::uint64_t mapped_start = 0;
    for (std::size_t run = 0, count = runs.count(); run < count; ++run) {
      std::uint64_t at = offset_ + (runs.start(run) * pixel_bytes);
      for (const std::uint64_t end = at + (runs.length() * pixel_bytes); at < end;) {
        if (!mapped || at - mapped_start >= window_bytes) {
          mapped.reset();
          mapped_start = at - (at % window_bytes);
          mapped = map(mapped_start);
        }
        const std::size_t length = (std::min)(end, mapped_start + window_bytes) - at;
        std::memcpy(next, mapped.get() + (at - mapped_start), length);
        next += length;
        at += length;
      }
    }
    if (byte_order_ == std::endian::native) return;
    for (auto* pixel = static_cast<std::byte*>(pixels); pixel != next; pixel += pixel_bytes) {
      std::reverse(pixel, pixel + pixel_bytes);
    }
  }

 private:
  static constexpr std::size_t window_bytes = std::size_t{1} << 22U;  // whole pages on any system

  struct unmapper {
    void operator()(std::byte* start) const noexcept { ::munmap(start, window_bytes); }
  };
  using window = std::unique_ptr<std::byte, unmapper>;

  void require_length() const {
    struct stat status{};
    if (::fstat(file_.get(), &status) != 0) fail_file("read", path_);
    if (!S_ISREG(status.st_mode)) {
      fail<io_error>({"cannot read '", path_.string(), "': it is not a regular file"});
    }
    const auto length = static_cast<std::uint64_t>(status.st_size);
    if (length < offset_ || length - offset_ < bytes_) {
      fail<io_error>({"cannot read '", path_.string(), "': it has ", length, " bytes, but ",
                      name_of(type_), " pixels of shape ", extents_, " need ", bytes_,
                      " from offset ", offset_});
    }
  }

  [[nodiscard]] window map(std::uint64_t start) const {
    require_length();  // touching a page that the file has lost would end the process
    void* address = ::mmap(nullptr, window_bytes, PROT_READ, MAP_SHARED, file_.get(),
                           static_cast<off_t>(start));
    if (address == MAP_FAILED) fail_file("read", path_);
    return window(static_cast<std::byte*>(address));
  }

  std::filesystem::path path_;
  pixel_type type_;
  dims extents_;
  std::uint64_t offset_;
  std::endian byte_order_;
  std::size_t bytes_;
  file_descriptor file_;
};

/// Writes by system calls. Through a mapping, a full disk would end the process with SIGBUS, and
/// reserving the room does not prevent that on file systems that copy on write.
class raw_writer {
 public:
  raw_writer(const std::filesystem::path& path, pixel_type type, const dims& extents)
      : ledger_(path, extents),
        pixel_bytes_(facts(type).bytes),
        draft_(path),
        file_(draft_.path(), O_WRONLY, "write", path) {
    const std::size_t bytes = dense_bytes(extents, pixel_bytes_);
    const size_limit_as_error guard;
    if (::ftruncate(file_.get(), static_cast<off_t>(bytes)) != 0) fail_file("write", path);
  }

  void write(const box& part, const void* pixels) {
    ledger_.write(part, [&] {
      const size_limit_as_error guard;
      const box_runs runs(ledger_.extents(), part);
      const std::size_t bytes = runs.length() * pixel_bytes_;
      for (std::size_t run = 0, count = runs.count(); run < count; ++run) {
        store(runs.start(run) * pixel_bytes_, static_cast<const std::byte*>(pixels) + (run * bytes),
              bytes);
      }
    });
  }

  void commit() {
    ledger_.close();
    if (!file_.close()) fail_file("write", ledger_.path());
    draft_.commit();
  }

 private:
  void store(std::size_t offset, const std::byte* bytes, std::size_t count) const {
    constexpr std::size_t most = std::size_t{1} << 30U;  // macOS refuses 2 GiB at once
    for (std::size_t done = 0; done < count;) {
      const ssize_t written = ::pwrite(file_.get(), bytes + done, (std::min)(count - done, most),
                                       static_cast<off_t>(offset + done));
      if (written < 0 && errno != EINTR) fail_file("write", ledger_.path());
      if (written > 0) done += static_cast<std::size_t>(written);
    }
  }

  sink_ledger ledger_;
  std::size_t pixel_bytes_;
  draft_file draft_;
  file_descriptor file_;
};

}  // namespace clespan::detail
