#pragma once

// Opening libtiff on bytes of our own, and hearing what it has to say.

#include <tiffio.h>

#include <array>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string_view>
#include <utility>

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

/// What libtiff reads and writes in place of a file. No call may throw.
class tiff_stream {
 public:
  tiff_stream() = default;
  tiff_stream(const tiff_stream&) = delete;
  tiff_stream(tiff_stream&&) = delete;
  tiff_stream& operator=(const tiff_stream&) = delete;
  tiff_stream& operator=(tiff_stream&&) = delete;
  virtual ~tiff_stream() = default;

  /// Calls TIFFClientOpen or its like. Nothing is mapped, and nothing closed.
  template <class Open, class... More>
  TIFF* open_with(Open open, const char* mode, More... more) {
    position_ = 0;
    const auto read = [](thandle_t own, void* into, tmsize_t count) {
      tiff_stream& stream = of(own);
      return stream.advance(
          stream.read_at(stream.position_, into, static_cast<std::size_t>(count)));
    };
    const auto write = [](thandle_t own, void* bytes, tmsize_t count) {
      tiff_stream& stream = of(own);
      const auto length = static_cast<std::size_t>(count);
      return stream.advance(stream.write_at(stream.position_, bytes, length) ? length : 0);
    };
    const auto seek = [](thandle_t own, toff_t offset, int whence) -> toff_t {
      tiff_stream& stream = of(own);
      if (whence != SEEK_SET) offset += whence == SEEK_END ? stream.length() : stream.position_;
      return stream.position_ = offset;
    };
    return open(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; },
        [](thandle_t own) -> toff_t { return of(own).length(); }, nullptr, nullptr, more...);
  }

 private:
  virtual std::size_t read_at(std::uint64_t offset, void* into, std::size_t count) noexcept = 0;
  virtual bool write_at(std::uint64_t offset, const void* bytes, std::size_t count) noexcept = 0;
  [[nodiscard]] virtual std::uint64_t length() const noexcept = 0;

  static tiff_stream& of(thandle_t own) { return *static_cast<tiff_stream*>(own); }

  tmsize_t advance(std::size_t count) {
    position_ += count;
    return static_cast<tmsize_t>(count);
  }

  std::uint64_t position_ = 0;
};

#if TIFFLIB_VERSION >= 20221213

/// Opens a file whose errors and warnings go to `complaint` alone.
inline TIFF* open_quietly(tiff_stream& stream, const char* mode, tiff_complaint& complaint) {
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
  return stream.open_with(TIFFClientOpenExt, mode, options.get());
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

inline TIFF* open_quietly(tiff_stream& stream, const char* mode, tiff_complaint& complaint) {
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
  return stream.open_with(TIFFClientOpen, mode);
}

#endif

}  // namespace clespan::detail
