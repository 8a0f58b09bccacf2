#pragma once

// What the sources and sinks of all file formats share.

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <string_view>
#include <utility>

#include <clespan/array/transfer.hpp>
#include <clespan/base/file.hpp>
#include <clespan/tiles/regions.hpp>

namespace clespan::detail {

template <class T, std::size_t Rank>
box box_at(const position<Rank>& origin, const region_view<T, Rank>& pixels) {
  return {dims_of(origin), dims_of(shape_of(pixels))};
}

/// Host or device pixels, to be taken box by box. An expression is evaluated first.
template <class Pixels>
volume_ref volume_to_write(const Pixels& pixels) {
  if constexpr (readable<Pixels>) {
    using value = pixel_of<Pixels>;
    constexpr std::size_t rank = rank_of<Pixels>;
    const auto view = access::make<device_view<const value, rank>>(ref_of(pixels));
    volume_ref volume;
    volume.type = pixel_type_of<value>;
    volume.extents = dims_of(view.shape());
    volume.concurrent = true;
    volume.move = [view](const box& part, void* into) {
      const shape<rank> extents = shape_from<rank>(part.extents);
      pull(view.region(shape_from<rank>(part.origin), extents),
           region_view<value, rank>(static_cast<value*>(into), extents.extents()));
    };
    return volume;
  } else {
    return source_of(pixels);
  }
}

inline void require_inside(std::string_view verb, const std::filesystem::path& path,
                           const box& part, const dims& whole) {
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    if (part.origin[axis] > whole[axis] || part.extents[axis] > whole[axis] - part.origin[axis]) {
      fail<shape_error>({"cannot ", verb, " '", path.string(), "': a box of shape ", part.extents,
                         " at ", part.origin, " reaches outside its shape ", whole});
    }
  }
}

/// Keeps an incomplete file from being committed. Several threads may write at once.
class sink_ledger {
 public:
  sink_ledger(std::filesystem::path path, dims extents)
      : path_(std::move(path)), extents_(std::move(extents)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const dims& extents() const { return extents_; }

  /// Checks the box, and counts it once `store` has written it.
  void write(const box& part, function_ref<void()> store) {
    require_open();
    require_inside("write", path_, part, extents_);
    if (part.size() == 0) return;
    try {
      store();
    } catch (...) {
      closed_ = true;
      throw;
    }
    written_ += part.size();
  }

  [[nodiscard]] std::size_t written() const { return written_; }

  void close() { close(written_); }

  /// With the pixels that all processes wrote.
  void close(std::size_t written) {
    require_open();
    if (const std::size_t pixels = dense_bytes(extents_, 1); written < pixels) {
      fail<io_error>({"cannot write '", path_.string(), "': only ", written, " of its ", pixels,
                      " pixels were given"});
    }
    closed_ = true;
  }

 private:
  void require_open() const {
    if (closed_) {
      fail<io_error>(
          {"cannot write '", path_.string(), "': the sink was committed, or has failed"});
    }
  }

  std::filesystem::path path_;
  dims extents_;
  std::atomic<std::size_t> written_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace clespan::detail
