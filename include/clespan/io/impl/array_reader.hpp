#pragma once

// Formats whose pixels are an array with any axes.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/io/impl/block_cache.hpp>
#include <clespan/io/impl/cells.hpp>
#include <clespan/io/impl/image_reader.hpp>
#include <clespan/io/impl/samples.hpp>
#include <clespan/io/impl/spares.hpp>
#include <clespan/io/impl/stored_axes.hpp>
#include <clespan/io/impl/strided.hpp>

namespace clespan::detail {

/// Finds the chosen channel and time point in such an array.
class array_reader : public image_reader {
 public:
  using image_reader::image_reader;

  void read(const box& part, const pixel_window& into) final {
    box stored = chosen_;
    strided_pixels pixels{into.first, dims(stored.origin.size())};
    const dims steps{into.plane_bytes, into.row_bytes, facts(info.type).bytes};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t place = places_.at(axis);
      if (place == absent) continue;
      stored.origin[place] = part.origin[axis];
      stored.extents[place] = part.extents[axis];
      pixels.steps[place] = steps[axis];
    }
    read_stored(stored, pixels);
  }

 protected:
  /// Decodes a box of the stored array, as image_reader::read() does.
  virtual void read_stored(const box& part, const strided_pixels& into) = 0;

  /// Fills in the rest of `info`, whose type, series, levels and placement are set.
  void set_axes(stored_axes axes, const image_read_options& options) {
    const dims extents = extents_of(axes);
    checked_bytes(path, extents, 1);
    if (!options.axes.empty()) rename(axes, options.axes);
    settle(axes);
    chosen_ = box_over(extents);
    std::array<stated_step, 3> steps{};
    info.shape = {1, 1, 1};
    std::size_t colours = 0;
    for (std::size_t axis = axes.size(); axis-- > 0;) {
      const auto& [name, extent, step, unit] = axes[axis];
      const std::size_t place = std::string_view("ZYX").find(name);
      if (place != std::string_view::npos) {
        places_.at(place) = axis;
        info.shape[place] = extent;
        steps.at(place) = {step, unit};
        continue;
      }
      std::size_t& count = name == 'T' ? info.time_points : info.channels;
      chosen_.origin[axis] = (name == 'T' ? options.time : options.channel) / count % extent;
      chosen_.extents[axis] = 1;
      count *= extent;
      if (name == 'S') colours = extent;
    }
    info.rgb = (colours == 3 || colours == 4) && colours == info.channels;
    set_spacing(calibration_of(steps));
    require_part(options);
  }

  /// The extents, along the stored axes, of the least that is decoded at once.
  void set_block(const dims& stored) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (places_.at(axis) == absent) continue;
      block[axis] = (std::min)(stored[places_.at(axis)], info.shape[axis]);
    }
    spread = divide_up(dense_bytes(stored, 1), dense_bytes(block, 1));
  }

  /// All that the options chose of the stored array.
  [[nodiscard]] const box& chosen() const { return chosen_; }

  /// Lets `fill` make the dense pixels of `wide`, in place if it can, and takes `part` of them.
  void fill_densely(const box& wide, const box& part, const strided_pixels& into,
                    function_ref<void(std::byte*)> fill) {
    fill_and_take(wide, dense_steps(wide.extents, facts(info.type).bytes), part, into, fill);
  }

  /// Lets `fetch` get `count` samples, in place if it can, and decodes them.
  void decode_into(void* values, const sample_coding& coding, std::size_t count,
                   function_ref<void(std::byte*)> fetch) {
    buffers_.lend([&](work_buffer& buffer) {
      std::byte* samples = coding.decodes_in_place(info.type)
                               ? static_cast<std::byte*>(values)
                               : buffer.room_for(count * coding.bytes());
      fetch(samples);
      coding.decode(samples, count, info.type, values);
    });
  }

  /// Fills in what a box takes of a block that is decoded as a whole, with the given `steps`.
  void take_from_block(std::uint64_t number, const box& cell, const dims& steps, const box& part,
                       const strided_pixels& into, function_ref<void(std::byte*)> decode) {
    const std::size_t pixel_bytes = facts(info.type).bytes;
    const box shared = overlap_of(cell, part);
    const strided_pixels target = into.at(part, shared);
    if (shared == overlap_of(cell, chosen_)) {
      fill_and_take(cell, steps, shared, target, decode);
      return;
    }
    std::size_t span = pixel_bytes;
    for (std::size_t axis = 0; axis < steps.size(); ++axis) {
      span += (shared.extents[axis] - 1) * steps[axis];
    }
    const block_cache::held_bytes pixels =
        cache_.bytes({{number, 0},
                      cell.size() * pixel_bytes,
                      offset_within(cell, shared, steps),
                      span,
                      shared.size() * pixel_bytes * spread,
                      [&](void* whole) { decode(static_cast<std::byte*>(whole)); }});
    copy_strided(pixels.get(), steps, target, shared.extents, pixel_bytes);
  }

 private:
  static constexpr std::size_t absent = SIZE_MAX;

  void fill_and_take(const box& wide, const dims& steps, const box& part,
                     const strided_pixels& into, function_ref<void(std::byte*)> fill) {
    if (wide == part && lie_alike(part.extents, steps, into.steps)) {
      fill(into.first);
      return;
    }
    const std::size_t pixel_bytes = facts(info.type).bytes;
    buffers_.lend([&](work_buffer& buffer) {
      std::byte* pixels = buffer.room_for(wide.size() * pixel_bytes);
      fill(pixels);
      copy_strided(pixels + offset_within(wide, part, steps), steps, into, part.extents,
                   pixel_bytes);
    });
  }

  void rename(stored_axes& axes, std::string_view given) {
    std::string names = upper_case(given);
    if (!are_axis_names(names)) {
      refuse<argument_error>(
          {".axes is '", given, "', but must have Y and X, and may have T, Z, C and S, each once"});
    }
    const stored_axes stated = axes;
    std::vector<stored_axis*> shown;
    dims extents;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      stored_axis& own = axes[axis];
      const bool is_in_plane =
          own.name == 'Y' || own.name == 'X' || (own.name == '?' && axis + 2 >= axes.size());
      if (names.size() != axes.size() && own.extent == 1 && !is_in_plane) {
        if (names.find(own.name) != std::string::npos) own.name = '?';
        continue;
      }
      shown.push_back(&own);
      extents.push_back(own.extent);
    }
    if (shown.size() == 2 && names.ends_with("YX")) names = "YX";  // one plane is a stack of one
    if (names.size() != shown.size()) {
      refuse<argument_error>(
          {".axes is '", given, "', but its shape ", extents, " has ", shown.size(), " axes"});
    }
    for (std::size_t axis = 0; axis < shown.size(); ++axis) shown[axis]->name = names[axis];
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const bool is_spatial = std::string_view("ZYX").find(axes[axis].name) != std::string::npos;
      if (is_spatial && axes[axis].name != stated[axis].name) info.placement.reset();
    }
  }

  /// Axes without a name are x, y and z, as far as those are free.
  void settle(stored_axes& axes) const {
    std::string names;
    for (const stored_axis& axis : axes) names += axis.name;
    const std::string stated = names;
    for (const char name : {'X', 'Y', 'Z'}) {
      for (std::size_t axis = axes.size(); axis-- > 0 && names.find(name) == std::string::npos;) {
        if (names[axis] == '?' && (name != 'Z' || axes[axis].extent > 1)) names[axis] = name;
      }
    }
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const bool is_clear = names[axis] == 'C' || names.rfind(names[axis]) == axis;
      if (axes[axis].extent > 1 && (names[axis] == '?' || !is_clear)) {
        refuse(
            {"its shape ", extents_of(axes), " with axes '", stated,
             "' does not say which are slices, channels and time; name them with .axes, as in \"",
             axes.size() == 4 ? "ZCYX" : "TZCYX", "\""});
      }
      axes[axis].name = is_clear && names[axis] != '?' ? names[axis] : 'C';
    }
  }

  box chosen_;
  std::array<std::size_t, 3> places_{absent, absent, absent};  // of z, y and x
  spares<work_buffer> buffers_;
  block_cache cache_;
};

}  // namespace clespan::detail
