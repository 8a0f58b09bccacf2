#pragma once

// The one writer of formats whose pixels are a row-major array after a header.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <clespan/base/impl/open_draft.hpp>
#include <clespan/base/impl/size_limit.hpp>
#include <clespan/io/flat/impl/pack.hpp>
#include <clespan/io/impl/geometry.hpp>
#include <clespan/io/impl/stored_axes.hpp>

namespace clespan::detail {

/// A draft that is written from its start to its end.
class flat_output {
 public:
  explicit flat_output(const image_plan& plan) : draft_(plan.path) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }

  void add(std::string_view bytes) {
    draft_.file.write(size_, bytes);
    size_ += bytes.size();
  }

  /// Adds one stream with `prefix` and all pixels, in little-endian order, on all cores.
  void add_pixels(framing frame, ordered_pixels pixels, std::string_view prefix = {}) {
    packed_output stream(frame, [this](std::string_view bytes) { add(bytes); });
    if (!prefix.empty())
      stream.add(&prefix.front(), prefix.size(), [](function_ref<void()> store) { store(); });
    const std::size_t bytes = pixels.pixel_bytes();
    const std::size_t at_once = encoded_piece_bytes(pixels.size() * bytes) / bytes;
    encode_in_order(divide_up(pixels.size(), at_once), at_once * bytes,
                    [&](std::size_t piece, in_turn in_order) {
                      const std::size_t first = piece * at_once;
                      const std::size_t count = (std::min)(at_once, pixels.size() - first);
                      pixels.with_range(first, count, std::endian::little,
                                        [&](const std::byte* range) {
                                          stream.add(range, count * bytes, in_order);
                                        });
                    });
    stream.finish();
  }

  /// `header`, if any, takes the place of an earlier one of its length.
  void commit(std::string_view header = {}) {
    draft_.file.write(0, header);
    draft_.commit();
  }

 private:
  size_limit_as_error guard_;
  open_draft draft_;
  std::uint64_t size_ = 0;
};

/// Whether a format that can deflate is asked to.
inline bool asks_for_deflate(const image_plan& plan, std::string_view format) {
  if (plan.compression == image_compression::zstd || plan.compression == image_compression::blosc) {
    plan.refuse<argument_error>({"the .compression of ", format, " is none or deflate"});
  }
  return plan.compression == image_compression::deflate;
}

/// A plan's steps (x, y, z) and origin in a unit that the format has.
struct written_geometry {
  written_geometry(const image_plan& plan, std::string_view wanted_unit) : unit(wanted_unit) {
    double factor = picometres_in(plan.calibration.unit) / picometres_in(unit);
    if (std::isnan(factor)) {
      factor = 1;
      unit = {};
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const bool is_known = plan.calibration.known.at(2 - axis);
      // As a viewer must show some step, it gets that of x.
      steps.at(axis) = is_known ? plan.calibration.steps.at(2 - axis) * factor : steps[0];
      if (!is_known && (axis < 2 || plan.has('Z'))) note += "xyz"[axis];
    }
    if (!note.empty()) note = text({unknown_steps_note, note, stand_in_note, steps[0]});
    if (plan.placement) space = frame_of(*plan.placement);
    space.origin = scaled(space.origin, factor);
  }

  std::string_view unit;  // empty if the plan's is not a length
  vector3 steps{1, 1, 1};
  frame space;
  std::string note;  // of the steps that only stand in
};

}  // namespace clespan::detail
