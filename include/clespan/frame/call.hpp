#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/array/reach.hpp>
#include <clespan/base/border.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/frame/border_extension.hpp>

namespace clespan::detail {

/// Lets `fill` write a plain buffer of `type` that overlaps none of the user's inputs, nor
/// `also_read`, and sees that into `dst`, converted by `mode`. Without pixels, nothing runs.
void write_result(const operation& op, const array_ref& dst, pixel_type type, rounding mode,
                  function_ref<void(const array_ref&)> fill,
                  std::initializer_list<const array_ref*> also_read = {});

/// What the body of an operation is given: the first input, and the output, whether the user passed
/// one or not. The body declares its reach here; one that does not is taken to need the whole
/// image.
class call {
 public:
  /// `inputs` are all the arrays that the user passed to be read. `given` may be null.
  call(std::string_view name, const term& src, std::span<const array_ref> inputs,
       const array_ref* given, pixel_type result_type);

  /// On the output's stream, or without one on the first input's.
  const operation op;
  /// Set while the frame sees to a border for each axis.
  border_extension* mixed = nullptr;

  /// The first input as it was given, so that an expression can be fused.
  [[nodiscard]] const term& values() const { return values_; }
  [[nodiscard]] const dims& extents() const { return values_.extents(); }
  /// Whether the first axis runs over independent frames, and how many there are; else 1.
  [[nodiscard]] bool has_frames() const { return values_.node().has_frames; }
  [[nodiscard]] std::size_t frames() const { return has_frames() ? extents()[0] : 1; }
  /// One frame of an input that is a plain buffer, as another; without frames, the input itself.
  [[nodiscard]] array_ref frame_of(const array_ref& input, std::size_t frame) const {
    return has_frames() ? op.input("src", slice_of(input, 0, frame)) : input;
  }
  /// Calls `work` with each frame of the first input, as a plain buffer, and of the output.
  void for_each_frame(function_ref<void(const array_ref& src, const array_ref& dst)> work);
  /// The first input as a plain buffer.
  [[nodiscard]] const array_ref& src();
  /// Any input as a plain buffer. Throws argument_error if it is on another device.
  [[nodiscard]] array_ref input(std::string_view name, const term& values) const;
  /// As input(), and throws shape_error unless it has the first input's shape.
  [[nodiscard]] array_ref input_like_src(std::string_view name, const term& values) const;

  [[nodiscard]] pixel_type dst_type() const { return dst_type_; }
  [[nodiscard]] bool is_dst_given() const { return given_ != nullptr; }
  /// The output: a new buffer, or the user's array, which may be a box or an image and may overlap
  /// an input. Write it with store() or write_result(). Throws shape_error if it has another shape.
  [[nodiscard]] const array_ref& dst(const dims& shape);
  /// The output, in the shape that it was last asked for, or else in that of the first input.
  [[nodiscard]] const array_ref& dst();
  /// The user's output in whatever shape it has, for an operation that writes a part of it.
  [[nodiscard]] const array_ref& given_dst() { return dst(given_->extents); }
  /// Adds a further output, for an operation that has several.
  void also_writes(const array_ref& output);
  /// Whether the first input is a copy with margins, which `mixed` made.
  [[nodiscard]] bool is_extended() const;

  /// Declares that each result depends only on the pixels within `radii` of it: one distance for
  /// all axes, or one for each of the user's, even those of extent 1. Fractions are dropped.
  void reaches(std::span<const double> radii, border mode = border::nearest);
  void reaches(double radius, border mode = border::nearest) { reaches({&radius, 1}, mode); }
  /// Declares, ahead of the reach, that the body takes extremes of a box or ellipsoid, one after
  /// another. To those, border::nearest is border::reflect, whose margins stay right at each step.
  void takes_extremes_in_turn() const;
  /// Declares that a result may depend on any pixel.
  void needs_whole_image();
  /// Declares that a result depends on where its pixel is, or that pixels move.
  void depends_on_position();
  /// Declares that the result is a copy of one box of the first input, which lies inside it.
  void copies_box(const dims& origin, const dims& shape);
  /// Declares that one plane is copied out of the first input, or else into the output.
  void copies_plane(std::size_t axis, std::size_t index);

  /// Tells the tile that this thread works on, if any, and returns the output, if there is one.
  array_ref finish();

 private:
  /// The first input as the user holds it, or the buffer that an expression was stored in.
  [[nodiscard]] const array_ref& copied();

  term values_;
  const array_ref* given_;
  pixel_type dst_type_;
  array_ref src_;
  std::optional<array_ref> dst_;
  std::vector<array_ref> outputs_;
  reach reach_;
  std::optional<array_ref> part_read_;  // of a plain copy
  std::optional<array_ref> part_written_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/frame/impl/call.ipp>
#endif
