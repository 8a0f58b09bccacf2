#pragma once

#include <tiffio.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/base/file.hpp>

namespace clespan::detail {

/// The first error that libtiff reported since the text was cleared.
struct tiff_complaint {
  std::array<char, 256> words{};
  bool pixels_lost = false;

  void note(const char* format, std::va_list arguments) noexcept {
    if (words[0] != '\0') return;
    static_cast<void>(std::vsnprintf(words.data(), words.size(), format, arguments));
  }

  /// Most warnings are harmless, but the JPEG codec only warns of pixels that it could not decode.
  void note_warning(const char* module, const char* format, std::va_list arguments) noexcept {
    if ((module != nullptr && std::string_view(module) == "JPEGLib") ||
        std::string_view(format).starts_with("Improper JPEG strip")) {
      pixels_lost = true;
      note(format, arguments);
    }
  }
};

#if TIFFLIB_VERSION >= 20221213

/// Opens a file whose errors and warnings go to `complaint` alone.
inline TIFF* open_quietly(const char* name, const char* mode, tiff_complaint& complaint) {
  const auto on_error = [](TIFF*, void* listener, const char*, const char* format,
                           std::va_list arguments) {
    static_cast<tiff_complaint*>(listener)->note(format, arguments);
    return 1;
  };
  const auto on_warning = [](TIFF*, void* listener, const char* module, const char* format,
                             std::va_list arguments) {
    static_cast<tiff_complaint*>(listener)->note_warning(module, format, arguments);
    return 1;
  };
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) return nullptr;
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, &complaint);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, &complaint);
  return TIFFOpenExt(name, mode, options.get());
}

/// Needs to do nothing, since each file has handlers of its own.
struct tiff_listener {
  explicit tiff_listener(tiff_complaint&) {}
};

#else

// Before 4.5, libtiff has one pair of handlers for the whole process. Ours pass on whatever arises
// in a thread that is not at work here.
inline thread_local tiff_complaint* current_tiff_complaint = nullptr;

/// While it lives, libtiff's errors and warnings in this thread go to one file's complaint.
class tiff_listener {
 public:
  explicit tiff_listener(tiff_complaint& complaint)
      : outer_(std::exchange(current_tiff_complaint, &complaint)) {}
  tiff_listener(const tiff_listener&) = delete;
  tiff_listener(tiff_listener&&) = delete;
  tiff_listener& operator=(const tiff_listener&) = delete;
  tiff_listener& operator=(tiff_listener&&) = delete;
  ~tiff_listener() { current_tiff_complaint = outer_; }

 private:
  tiff_complaint* outer_;
};

inline TIFF* open_quietly(const char* name, const char* mode, tiff_complaint& complaint) {
  static const TIFFErrorHandler other_errors =
      TIFFSetErrorHandler([](const char* module, const char* format, std::va_list arguments) {
        if (current_tiff_complaint != nullptr) {
          current_tiff_complaint->note(format, arguments);
        } else if (other_errors != nullptr) {
          other_errors(module, format, arguments);
        }
      });
  static const TIFFErrorHandler other_warnings =
      TIFFSetWarningHandler([](const char* module, const char* format, std::va_list arguments) {
        if (current_tiff_complaint != nullptr) {
          current_tiff_complaint->note_warning(module, format, arguments);
        } else if (other_warnings != nullptr) {
          other_warnings(module, format, arguments);
        }
      });
  const tiff_listener listener(complaint);
  return TIFFOpen(name, mode);
}

#endif

/// An open TIFF file, whose every failure becomes an io_error that names it.
class tiff_file {
 public:
  /// Opens `path` for reading.
  explicit tiff_file(std::filesystem::path path) : path_(std::move(path)), verb_("read") {
    std::error_code problem;
    const bool regular = std::filesystem::is_regular_file(path_, problem);
    if (problem) fail_file(verb_, path_, problem.value());
    if (!regular) refuse({"it is not a regular file"});
    if (!open_file(std::fopen(path_.string().c_str(), "rb"))) fail_file(verb_, path_);
    // Not mapped, because a mapped file that shrinks kills the process; strips stay as stored.
    handle_ = open_quietly(path_.string().c_str(), "rmc", complaint_);
    require(handle_ != nullptr, {"it is not a TIFF file, or is truncated or damaged"});
    bytes_ = TIFFGetSizeProc(handle_)(TIFFClientdata(handle_));
  }

  /// Opens `draft`, which will become `path`, for writing.
  tiff_file(std::filesystem::path path, const std::filesystem::path& draft, bool big)
      : path_(std::move(path)), verb_("write") {
    handle_ = open_quietly(draft.string().c_str(), big ? "w8" : "w", complaint_);
    if (handle_ == nullptr) fail_file(verb_, path_);
  }

  tiff_file(const tiff_file&) = delete;
  tiff_file(tiff_file&&) = delete;
  tiff_file& operator=(const tiff_file&) = delete;
  tiff_file& operator=(tiff_file&&) = delete;
  ~tiff_file() {
    [[maybe_unused]] const tiff_listener listener = listen();
    if (handle_ != nullptr) TIFFClose(handle_);
  }

  /// Ends a written file. A network file system or a quota may report a failed write only now,
  /// which TIFFClose() would not pass on.
  void close() {
    [[maybe_unused]] const tiff_listener listener = listen();
    const TIFFCloseProc close_descriptor = TIFFGetCloseProc(handle_);
    thandle_t descriptor = TIFFClientdata(handle_);
    TIFFCleanup(std::exchange(handle_, nullptr));
    if (close_descriptor(descriptor) != 0) fail_file(verb_, path_);
  }

  /// Hold the result around calls to libtiff. A file may pass from one thread to another.
  [[nodiscard]] tiff_listener listen() { return tiff_listener(complaint_); }

  [[nodiscard]] TIFF* handle() const noexcept { return handle_; }
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_; }

  /// A one-number tag of the current page.
  template <class T>
  [[nodiscard]] T tag(std::uint32_t id, T absent = 0) const {
    T value = absent;
    TIFFGetField(handle_, id, &value);
    return value;
  }

  /// Reads bytes that libtiff has no call for. Returns whether all were there.
  [[nodiscard]] bool read_bytes(std::uint64_t offset, void* into, std::size_t count) const {
    thandle_t descriptor = TIFFClientdata(handle_);
    const auto wanted = static_cast<tmsize_t>(count);
    return TIFFGetSeekProc(handle_)(descriptor, offset, SEEK_SET) == offset &&
           TIFFGetReadProc(handle_)(descriptor, into, wanted) == wanted;
  }

  template <class Error = io_error>
  [[noreturn]] void refuse(text_pieces cause) const {
    fail<Error>({"cannot ", verb_, " '", path_.string(), "': ", text(cause)});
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
  std::filesystem::path path_;
  std::string_view verb_;
  tiff_complaint complaint_;
  TIFF* handle_ = nullptr;
  std::uint64_t bytes_ = 0;
};

}  // namespace clespan::detail
