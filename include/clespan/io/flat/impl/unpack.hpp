#pragma once

// The streams of zlib, of bzip2, and of numbers as text.

#include <zlib.h>
#ifdef CLESPAN_IO_BZIP2
#include <bzlib.h>
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <clespan/io/flat/impl/reader.hpp>
#include <clespan/io/impl/words.hpp>

namespace clespan::detail {

/// A stream that is made from a file's bytes, from an offset on.
class packed_stream : public byte_stream {
 public:
  packed_stream(std::shared_ptr<const byte_file> file, std::uint64_t offset)
      : file_(std::move(file)), offset_((std::min)(offset, file_->size())) {}

 protected:
  /// The next bytes: at least `least` of them, unless the file ends.
  std::string_view input(std::size_t least = 1) {
    if (held_.size() - used_ < least) {
      const std::uint64_t more = std::min<std::uint64_t>(file_->size() - offset_, 1U << 16U);
      held_ = held_.substr(std::exchange(used_, 0)) + file_->bytes_at(offset_, more);
      offset_ += more;
    }
    return std::string_view(held_).substr(used_);
  }

  void consume(std::size_t count) { used_ += count; }

  [[noreturn]] void refuse(text_pieces cause) const { file_->refuse(cause); }

 private:
  std::shared_ptr<const byte_file> file_;
  std::uint64_t offset_;
  std::string held_;
  std::size_t used_ = 0;
};

/// Unpacks members that follow one another, as parallel packers write them.
template <class Codec>
class unpacking_stream : public packed_stream {
 public:
  using packed_stream::packed_stream;

  std::size_t read(std::byte* into, std::size_t count) override {
    std::size_t done = 0;
    while (done < count) {
      if (!codec_) {
        if (has_begun_ && !input(2).starts_with(Codec::mark)) break;
        codec_.emplace();
        has_begun_ = true;
      }
      Codec& codec = *codec_;
      auto& state = codec.state;
      const std::string_view packed = input();
      const auto room = static_cast<unsigned>(std::min<std::size_t>(count - done, 1U << 30U));
      state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(packed.data()));
      state.avail_in = static_cast<unsigned>(packed.size());
      state.next_out = reinterpret_cast<decltype(state.next_out)>(into + done);
      state.avail_out = room;
      const int status = codec.step();
      consume(packed.size() - state.avail_in);
      done += room - state.avail_out;
      if (status == Codec::ended) {
        codec_.reset();
      } else if (packed.empty() && state.avail_out == room) {
        refuse({"it is truncated: its ", Codec::name, " stream breaks off"});
      } else if (status != 0) {
        refuse({"it is damaged: its ", Codec::name, " stream cannot be unpacked"});
      }
    }
    return done;
  }

 private:
  std::optional<Codec> codec_;
  bool has_begun_ = false;
};

/// `Window` is zlib's choice of framing.
template <int Window>
struct zlib_codec {
  static constexpr std::string_view name = "deflate";
  static constexpr std::string_view mark = "\x1F\x8B";
  static constexpr int ended = Z_STREAM_END;

  zlib_codec() {
    if (inflateInit2(&state, Window) != Z_OK) throw std::bad_alloc();
  }
  zlib_codec(const zlib_codec&) = delete;
  zlib_codec(zlib_codec&&) = delete;
  zlib_codec& operator=(const zlib_codec&) = delete;
  zlib_codec& operator=(zlib_codec&&) = delete;
  ~zlib_codec() { inflateEnd(&state); }

  int step() { return inflate(&state, Z_NO_FLUSH); }

  z_stream state{};
};

using gzip_or_zlib = zlib_codec<32 + MAX_WBITS>;

/// From `offset` on, the image's file holds a stream of `Stream`.
template <class Stream, class... More>
void unpack_as(flat_image& image, std::uint64_t offset, std::uint64_t greatest_expansion,
               More... more) {
  image.stream = [file = image.file, offset, more...] {
    return std::make_unique<Stream>(file, offset, more...);
  };
  image.greatest_expansion = greatest_expansion;
}

inline void inflate_from(flat_image& image, std::uint64_t offset) {
  unpack_as<unpacking_stream<gzip_or_zlib>>(image, offset, 1032);
}

/// For formats whose whole file may have gone through gzip.
inline flat_image open_maybe_gzipped(const std::filesystem::path& path) {
  flat_image image;
  image.file = std::make_shared<const byte_file>(path);
  if (image.file->head(3) == "\x1F\x8B\x08") inflate_from(image, 0);
  return image;
}

inline binary_fields header_of(const flat_image& image, std::size_t bytes) {
  return {image.stream ? head_of(image.stream, bytes) : image.file->head(bytes)};
}

#ifdef CLESPAN_IO_BZIP2
struct bzip2_codec {
  static constexpr std::string_view name = "bzip2";
  static constexpr std::string_view mark = "BZ";
  static constexpr int ended = BZ_STREAM_END;

  bzip2_codec() {
    if (BZ2_bzDecompressInit(&state, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  bzip2_codec(const bzip2_codec&) = delete;
  bzip2_codec(bzip2_codec&&) = delete;
  bzip2_codec& operator=(const bzip2_codec&) = delete;
  bzip2_codec& operator=(bzip2_codec&&) = delete;
  ~bzip2_codec() { BZ2_bzDecompressEnd(&state); }

  int step() { return BZ2_bzDecompress(&state); }

  bz_stream state{};
};

inline void unbzip_from(flat_image& image, std::uint64_t offset) {
  unpack_as<unpacking_stream<bzip2_codec>>(image, offset, 50'000'000);
}
#else
inline void unbzip_from(flat_image& image, std::uint64_t) {
  image.file->refuse(
      {"this program was built without bzip2; install it (Debian: libbz2-dev) and build it again"});
}
#endif

/// Numbers as text, or without a type bytes as pairs of hexadecimal digits. Reads take whole ones.
class text_stream : public packed_stream {
 public:
  text_stream(std::shared_ptr<const byte_file> file, std::uint64_t offset,
              std::optional<pixel_type> type)
      : packed_stream(std::move(file), offset), type_(type) {}

  std::size_t read(std::byte* into, std::size_t count) override {
    const std::size_t bytes = type_ ? facts(*type_).bytes : 1;
    std::size_t done = 0;
    for (; done < count; done += bytes) {
      const std::string_view word = next_word();
      if (word.empty()) break;
      if (!(type_ ? store_number(*type_, word, into + done) : store_digits(word, into[done]))) {
        refuse({"it is damaged: ", in_quotes(word), " is no ", type_ ? name_of(*type_) : "byte"});
      }
    }
    return done;
  }

 private:
  std::string_view next_word() {
    constexpr std::string_view separators = " \t\r\n\v\f,";
    while (!input().empty() && separators.find(input().front()) != std::string_view::npos)
      consume(1);
    std::string_view word = input(512).substr(0, type_ ? 512 : 2);
    word = word.substr(0, word.find_first_of(separators));
    consume(word.size());
    return word;
  }

  static bool store_number(pixel_type type, std::string_view word, std::byte* into) {
    return visit_pixel_type(type, [&](auto value) {
      using number = decltype(value);
      if constexpr (std::is_integral_v<number>) {
        const std::optional<number> found = whole_in<number>(word);
        if (!found) return false;
        value = *found;
      } else {
        const std::optional<double> found = real_in(word);
        if (!found) return false;
        value = static_cast<number>(*found);
      }
      std::memcpy(into, &value, sizeof value);
      return true;
    });
  }

  static bool store_digits(std::string_view word, std::byte& into) {
    const std::optional<std::uint8_t> found = whole_in<std::uint8_t>(word, 16);
    into = std::byte{found.value_or(0)};
    return found && word.size() == 2;
  }

  std::optional<pixel_type> type_;
};

inline void parse_text_from(flat_image& image, std::uint64_t offset) {
  image.coding.order = std::endian::native;
  unpack_as<text_stream>(image, offset, image.coding.bytes(), image.coding.stored);
}

}  // namespace clespan::detail
