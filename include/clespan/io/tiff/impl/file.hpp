#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include <clespan/base/impl/byte_file.hpp>
#include <clespan/io/tiff/impl/handle.hpp>

namespace clespan::detail {

/// A TIFF file as one thread sees it. Every failure becomes an io_error that names it.
class tiff_file final : tiff_stream {
 public:
  explicit tiff_file(const std::filesystem::path& path)
      : tiff_file(std::make_shared<const byte_file>(path)) {}

  /// Reads a file that others may read at the same time. Its strips stay as they are stored.
  explicit tiff_file(std::shared_ptr<const byte_file> file)
      : file_(std::move(file)), verb_("read"), handle_(open_quietly(*this, "rmc", complaint_)) {
    require(handle_ != nullptr, {"it is not a TIFF file, or is truncated or damaged"});
  }

  /// Writes a draft.
  tiff_file(std::shared_ptr<const byte_file> draft, bool big)
      : file_(std::move(draft)),
        verb_("write"),
        handle_(open_quietly(*this, big ? "w8" : "w", complaint_)) {
    if (handle_ == nullptr) fail_file(verb_, path());
  }

  tiff_file(const tiff_file&) = delete;
  tiff_file(tiff_file&&) = delete;
  tiff_file& operator=(const tiff_file&) = delete;
  tiff_file& operator=(tiff_file&&) = delete;
  ~tiff_file() override { close(); }

  void close() noexcept {
    [[maybe_unused]] const tiff_listener listener = listen();
    if (handle_ != nullptr) TIFFClose(std::exchange(handle_, nullptr));
  }

  /// Hold the result around calls to libtiff. A file may pass from one thread to another.
  [[nodiscard]] tiff_listener listen() { return tiff_listener(complaint_); }

  [[nodiscard]] TIFF* handle() const noexcept { return handle_; }
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return file_->path(); }
  [[nodiscard]] std::uint64_t bytes() const noexcept { return file_->size(); }
  [[nodiscard]] const std::shared_ptr<const byte_file>& stored() const noexcept { return file_; }

  /// A one-number tag of the current page.
  template <class T>
  [[nodiscard]] T tag(std::uint32_t id, T absent = 0) const {
    T value = absent;
    TIFFGetField(handle_, id, &value);
    return value;
  }

  template <class Error = io_error>
  [[noreturn]] void refuse(text_pieces cause) const {
    fail<Error>({"cannot ", verb_, " '", path().string(), "': ", text(cause)});
  }

  /// Checks the outcome of a libtiff call, adding libtiff's own words to `cause`.
  void require(bool succeeded, text_pieces cause) {
    if (!succeeded || complaint_.pixels_lost) {
      if (complaint_.words[0] == '\0') refuse(cause);
      refuse({text(cause), " (libtiff: ", complaint_.words.data(), ")"});
    }
    complaint_.words[0] = '\0';
  }

 private:
  std::size_t read_at(std::uint64_t offset, void* into, std::size_t count) noexcept override {
    return verb_ == "read" ? ahead_.read_some(*file_, offset, into, count)
                           : file_->read_some(offset, into, count);
  }

  bool write_at(std::uint64_t offset, const void* bytes, std::size_t count) noexcept override {
    return file_->try_write(offset, bytes, count);
  }

  [[nodiscard]] std::uint64_t length() const noexcept override {
    return verb_ == "read" ? file_->size() : file_->size_now();
  }

  std::shared_ptr<const byte_file> file_;
  std::string_view verb_;
  read_ahead ahead_;
  tiff_complaint complaint_;
  TIFF* handle_;
};

}  // namespace clespan::detail
