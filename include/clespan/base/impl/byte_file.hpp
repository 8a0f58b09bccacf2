#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <clespan/base/file_error.hpp>

namespace clespan::detail {

template <class Error = io_error>
[[noreturn]] void refuse_to_read(const std::filesystem::path& path, text_pieces cause) {
  fail<Error>({"cannot read '", path.string(), "': ", text(cause)});
}

/// A product of numbers from a file: it sticks at the maximum rather than wrap.
constexpr std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

/// Bytes by position. Several threads may read at once.
class byte_source {
 public:
  byte_source() = default;
  byte_source(const byte_source&) = delete;
  byte_source(byte_source&&) = delete;
  byte_source& operator=(const byte_source&) = delete;
  byte_source& operator=(byte_source&&) = delete;
  virtual ~byte_source() = default;

  /// Throws io_error unless all are there.
  virtual void read(std::uint64_t offset, void* into, std::size_t count) const = 0;
};

/// An open regular file. It is not mapped, because a mapped file that shrinks, or a full disk
/// behind one, ends the process.
class byte_file : public byte_source {
 public:
  /// Opens `path` for reading.
  explicit byte_file(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code problem;
    // Opening a pipe would wait for its writer.
    const bool regular = std::filesystem::is_regular_file(path_, problem);
    if (problem) fail_file("read", path_, problem.value());
    if (!regular) refuse({"it is not a regular file"});
    number_ = open(path_, O_RDONLY);
    if (number_ < 0) fail_file("read", path_);
    size_ = size_now();
  }

  /// Opens or makes `draft` for writing and reading. Errors name `path`, which it will become.
  byte_file(std::filesystem::path path, const std::filesystem::path& draft)
      : path_(std::move(path)), number_(open(draft, O_RDWR | O_CREAT)) {
    if (number_ < 0) fail_file("write", path_);
  }

  byte_file(const byte_file&) = delete;
  byte_file(byte_file&&) = delete;
  byte_file& operator=(const byte_file&) = delete;
  byte_file& operator=(byte_file&&) = delete;
  ~byte_file() override {
    if (number_ >= 0) ::close(number_);
  }

  /// With the flags of open(). If not, errno says why.
  static bool can_open(const std::filesystem::path& path, int flags) {
    const int number = open(path, flags);
    if (number >= 0) ::close(number);
    return number >= 0;
  }

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
  /// When it was opened for reading.
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

  [[nodiscard]] std::uint64_t size_now() const noexcept {
#ifdef _WIN32
    return static_cast<std::uint64_t>(_filelengthi64(number_));
#else
    struct stat status{};
    return ::fstat(number_, &status) == 0 ? static_cast<std::uint64_t>(status.st_size) : 0;
#endif
  }

  [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t count) const noexcept {
    return offset <= size_ && count <= size_ - offset;
  }

  /// Returns how many there were: fewer at the end of the file, or with errno set.
  std::size_t read_some(std::uint64_t offset, void* into, std::size_t count) const noexcept {
    return move_bytes(false, offset, static_cast<char*>(into), count);
  }

  void read(std::uint64_t offset, void* into, std::size_t count) const override {
    errno = 0;
    if (read_some(offset, into, count) == count) return;
    if (errno != 0) fail_file("read", path_);
    refuse_past_end();
  }

  /// Checks the count before it allocates.
  [[nodiscard]] std::string bytes_at(std::uint64_t offset, std::uint64_t count) const {
    if (!holds(offset, count)) refuse_past_end();
    std::string bytes(count, '\0');
    read(offset, bytes.data(), bytes.size());
    return bytes;
  }

  /// The first `most` bytes, or all.
  [[nodiscard]] std::string head(std::uint64_t most) const {
    return bytes_at(0, (std::min)(most, size_));
  }

  /// False, with errno set, unless all were written.
  bool try_write(std::uint64_t offset, const void* bytes, std::size_t count) const noexcept {
    return move_bytes(true, offset, static_cast<char*>(const_cast<void*>(bytes)), count) == count;
  }

  void write(std::uint64_t offset, const void* bytes, std::size_t count) const {
    if (!try_write(offset, bytes, count)) fail_file("write", path_);
  }

  void write(std::uint64_t offset, std::string_view bytes) const {
    write(offset, bytes.data(), bytes.size());
  }

  /// Ends a written file. A network file system or a quota may report a failed write only now.
  void close() {
    if (::close(std::exchange(number_, -1)) != 0) fail_file("write", path_);
  }

  template <class Error = io_error>
  [[noreturn]] void refuse(text_pieces cause) const {
    refuse_to_read<Error>(path_, cause);
  }

  [[noreturn]] void refuse_past_end() const {
    refuse({"it is truncated or damaged: a part of it lies past its end"});
  }

 private:
  static int open(const std::filesystem::path& path, int flags) {
#ifdef _WIN32
    int descriptor = -1;
    _wsopen_s(&descriptor, path.c_str(), flags | _O_BINARY | _O_NOINHERIT, _SH_DENYNO,
              _S_IREAD | _S_IWRITE);
    return descriptor;
#else
    return ::open(path.c_str(), flags | O_CLOEXEC, 0666);
#endif
  }

  std::size_t move_bytes(bool writes, std::uint64_t offset, char* bytes,
                         std::size_t count) const noexcept {
    constexpr std::size_t most = std::size_t{1} << 30U;  // macOS and Windows refuse 2 GiB at once
    std::size_t done = 0;
    while (done < count) {
      const auto length = static_cast<unsigned>((std::min)(count - done, most));
      const auto place = static_cast<std::int64_t>(offset + done);
#ifdef _WIN32
      const std::lock_guard lock(position_);
      if (_lseeki64(number_, place, SEEK_SET) != place) break;
      const int moved =
          writes ? _write(number_, bytes + done, length) : _read(number_, bytes + done, length);
#else
      const ssize_t moved = writes ? ::pwrite(number_, bytes + done, length, place)
                                   : ::pread(number_, bytes + done, length, place);
#endif
      if (moved > 0) {
        done += static_cast<std::size_t>(moved);
      } else if (moved == 0 || errno != EINTR) {
        break;
      }
    }
    return done;
  }

  std::filesystem::path path_;
  int number_ = -1;
  std::uint64_t size_ = 0;
#ifdef _WIN32
  mutable std::mutex position_;
#endif
};

/// Serves the many small reads of a header from one larger read. For one thread.
class read_ahead {
 public:
  /// As byte_file::read_some().
  std::size_t read_some(const byte_file& file, std::uint64_t offset, void* into,
                        std::size_t count) noexcept {
    if (count >= sizeof held_) return file.read_some(offset, into, count);
    if (offset < start_ || offset - start_ > length_ || count > length_ - (offset - start_)) {
      start_ = offset;
      length_ = file.read_some(offset, held_, sizeof held_);
      count = (std::min)(count, length_);
    }
    std::copy_n(held_ + (offset - start_), count, static_cast<char*>(into));
    return count;
  }

 private:
  char held_[4096]{};
  std::uint64_t start_ = 0;
  std::size_t length_ = 0;
};

/// The file that a header names, which must lie in `folder` or below. Otherwise a file from a
/// stranger could have any other copied into the results.
inline std::filesystem::path path_below(const std::filesystem::path& folder, std::string name,
                                        const std::filesystem::path& header) {
  std::replace(name.begin(), name.end(), '\\', '/');
  auto path = std::filesystem::path(std::u8string(name.begin(), name.end())).lexically_normal();
  std::error_code unknown;
  if (path.is_absolute())
    path = std::filesystem::relative(path, std::filesystem::absolute(folder / "."), unknown);
  if (path.empty() || path.has_root_path() || *path.begin() == "..") {
    refuse_to_read(header, {"it names '", name, "', which is not in its own folder or below"});
  }
  return folder / path;
}

}  // namespace clespan::detail
