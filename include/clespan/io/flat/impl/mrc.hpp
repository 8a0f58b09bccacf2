#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <numbers>
#include <string>

#include <clespan/io/flat/impl/unpack.hpp>
#include <clespan/io/flat/impl/writer.hpp>
#include <clespan/io/impl/retyped.hpp>

namespace clespan::detail {

/// Where the fields of the header lie. Those of three are columns, rows and sections, or x, y, z.
struct mrc_field {
  static constexpr std::size_t extents = 0;
  static constexpr std::size_t mode = 12;
  static constexpr std::size_t start = 16;
  static constexpr std::size_t grid = 28;
  static constexpr std::size_t cell = 40;
  static constexpr std::size_t angles = 52;
  static constexpr std::size_t axes = 64;
  static constexpr std::size_t least_greatest_mean = 76;
  static constexpr std::size_t space_group = 88;
  static constexpr std::size_t extended_bytes = 92;
  static constexpr std::size_t version = 108;
  static constexpr std::size_t imod_stamp_and_flags = 152;
  static constexpr std::size_t origin = 196;
  static constexpr std::size_t mark = 208;
  static constexpr std::size_t deviation = 216;
  static constexpr std::size_t end = 1024;
};

inline constexpr double radians_in_degree = std::numbers::pi / 180;

/// The directions of a crystal's axes: a along x, and b in the plane of x and y.
inline std::array<vector3, 3> cell_axes(const vector3& angles) {
  vector3 cosines{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double angle = angles.at(axis);
    if (angle > 0 && angle < 180 && angle != 90)
      cosines.at(axis) = std::cos(angle * radians_in_degree);
  }
  const auto [alpha, beta, gamma] = cosines;
  const double sine = std::sqrt(1 - (gamma * gamma));
  const double along_y = (alpha - (beta * gamma)) / sine;
  return {{{1, 0, 0},
           {gamma, sine, 0},
           {beta, along_y, std::sqrt(1 - (beta * beta) - (along_y * along_y))}}};
}

inline void read_mrc_coding(const binary_fields& header, flat_image& image) {
  const auto mode = header.get<std::int32_t>(mrc_field::mode);
  image.coding = {.order = header.order, .is_half = mode == 12};
  if (mode == 0) {
    // Bytes are signed since 2014. IMOD says which it means, and others show it by their range.
    const bool is_imod = header.get<std::int32_t>(mrc_field::imod_stamp_and_flags) == 1146047817;
    const bool is_signed =
        is_imod ? header.get<std::uint32_t>(mrc_field::imod_stamp_and_flags, 1) % 2 == 1
                : !(header.get<float>(mrc_field::least_greatest_mean, 1) > 127);
    if (is_signed) image.coding.stored = pixel_type::int8;
  } else if (mode == 1 || mode == 2) {
    image.coding.stored = mode == 1 ? pixel_type::int16 : pixel_type::float32;
  } else if (mode == 6 || mode == 12) {
    image.coding.stored = pixel_type::uint16;
  } else if (mode == 16) {
    image.axes.push_back({'S', 3});
  } else {
    image.file->refuse(
        {"its pixels (MRC mode ", mode, ") are complex, of 4 bits, or of no known kind"});
  }
}

/// Sections, rows and columns stay as they are stored, and the placement says where they point.
inline void read_mrc_axes(const binary_fields& header, flat_image& image) {
  const auto whole = [&](std::size_t field, std::size_t index) {
    return header.get<std::int32_t>(field, index);
  };
  const auto reals = [&](std::size_t field) {
    return vector3{header.get<float>(field), header.get<float>(field, 1),
                   header.get<float>(field, 2)};
  };
  std::array<std::int32_t, 3> along{whole(mrc_field::axes, 0), whole(mrc_field::axes, 1),
                                    whole(mrc_field::axes, 2)};
  constexpr std::array<std::int32_t, 3> upright{1, 2, 3};
  if (along == std::array<std::int32_t, 3>{}) along = upright;
  if (along[1] == -2) along[1] = 2;  // IMOD's mark for rows that run downward
  if (!std::is_permutation(along.begin(), along.end(), upright.begin())) {
    image.file->refuse({"it is damaged: its axes are not x, y and z in any order"});
  }
  const std::int32_t group = whole(mrc_field::space_group, 0);
  const std::array<vector3, 3> cell = cell_axes(reals(mrc_field::angles));
  frame space;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (whole(mrc_field::extents, axis) < 0)
      image.file->refuse({"it is damaged: an extent is negative"});
    const auto own = static_cast<std::size_t>(along.at(axis) - 1);
    const double step = reals(mrc_field::cell).at(own) / whole(mrc_field::grid, own);
    stored_axis stored{"XYZ"[axis],
                       static_cast<std::size_t>(whole(mrc_field::extents, axis)),
                       {},
                       std::string(angstrom)};
    // ITK and IMOD leave the group of a volume 0, but sample z as a stack of images does not.
    if (axis < 2 || group != 0 || whole(mrc_field::grid, own) > 1) stored.step = step;
    image.axes.insert(image.axes.begin(), stored);
    space.axes.at(axis) = cell.at(own);
    if (!std::isfinite(step)) continue;
    space.origin =
        difference(space.origin, scaled(cell.at(own), -step * whole(mrc_field::start, axis)));
  }
  if (reals(mrc_field::origin) != vector3{}) space.origin = reals(mrc_field::origin);
  image.placement = placement_of(space);

  if (group < 401 || group > 630) return;
  const std::int32_t depth = whole(mrc_field::grid, 2);
  if (depth <= 0 || whole(mrc_field::extents, 2) % depth != 0) {
    image.file->refuse({"it is damaged: its sections are no whole number of volumes"});
  }
  const std::size_t sections = std::exchange(image.axes[0].extent, static_cast<std::size_t>(depth));
  image.axes.insert(image.axes.begin(), {'T', sections / static_cast<std::size_t>(depth)});
}

inline std::shared_ptr<image_reader> open_mrc(const std::filesystem::path& path,
                                              const image_read_options& options) {
  flat_image image = open_maybe_gzipped(path);
  binary_fields header = header_of(image, mrc_field::end);
  if (header.bytes.size() < mrc_field::end)
    image.file->refuse({"it is truncated: its MRC header breaks off"});
  // Old files have no stamp, and some a wrong one, but in the wrong order small numbers are huge.
  const auto is_huge = [&](std::size_t field) {
    return header.get<std::uint32_t>(field) >= 1U << 24U;
  };
  if (is_huge(mrc_field::mode) || is_huge(mrc_field::axes) || is_huge(mrc_field::extents)) {
    header.order = std::endian::big;
  }
  read_mrc_axes(header, image);
  read_mrc_coding(header, image);
  image.offset =
      mrc_field::end + std::uint64_t{header.get<std::uint32_t>(mrc_field::extended_bytes)};
  return std::make_shared<flat_reader>(path, image, options);
}

inline pixel_type mrc_type_for(pixel_type type) {
  if (type == pixel_type::uint8) return pixel_type::uint16;
  return facts(type).bytes <= 2 ? type : pixel_type::float32;
}

inline void check_mrc(const image_plan& plan) {
  if (plan.compression != image_compression::usual && plan.compression != image_compression::none) {
    plan.refuse<argument_error>({"an MRC file has no .compression"});
  }
  if (plan.extent('C') * plan.extent('S') > 1) plan.refuse<shape_error>({"MRC has no channels"});
  if ((std::max)({plan.extent('X'), plan.extent('Y'), plan.extent('Z') * plan.extent('T')}) >=
      1U << 24U) {
    plan.refuse<shape_error>({"MRC cannot hold the shape ", plan.extents});
  }
}

/// The format has an origin, any order of the axes and a crystal's angles, but no rotation.
inline void put_mrc_space(binary_fields& header, const image_plan& plan) {
  const written_geometry geometry(plan, angstrom);
  std::array<std::size_t, 3> along{0, 1, 2};
  vector3 angles{90, 90, 90};
  for (bool more = true; more;) {
    std::array<vector3, 3> cell{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      cell.at(along.at(axis)) = geometry.space.axes.at(axis);
    const auto angle = [&](std::size_t a, std::size_t b) {
      return std::acos(dot(cell.at(a), cell.at(b))) / radians_in_degree;
    };
    const vector3 tried{angle(1, 2), angle(0, 2), angle(0, 1)};
    const std::array<vector3, 3> made = cell_axes(tried);
    if (std::equal(cell.begin(), cell.end(), made.begin(), [](const auto& a, const auto& b) {
          return length_of(difference(a, b)) < 1e-5;
        })) {
      angles = tried;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        header.put<float>(mrc_field::origin, geometry.space.origin.at(axis), axis);
      }
      break;
    }
    more = std::next_permutation(along.begin(), along.end());
  }
  const bool is_movie = plan.extent('T') > 1;
  const bool is_volume = is_movie || plan.calibration.known[0] ||
                         (plan.has('Z') && !plan.calibration.known[2]) || along[2] != 2;
  header.put<std::int32_t>(mrc_field::space_group, is_movie ? 401 : is_volume ? 1 : 0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t own = along.at(axis);
    const std::size_t grid =
        axis == 2 && !is_volume ? 1 : plan.extent("XYZ"[is_movie ? own : axis]);
    const double step = plan.calibration.known.at(2 - axis) ? geometry.steps.at(axis) : 0;
    header.put<std::int32_t>(mrc_field::axes, own + 1, axis);
    header.put<std::int32_t>(mrc_field::grid, grid, own);
    header.put<float>(mrc_field::cell, step * static_cast<double>(grid), own);
    header.put<float>(mrc_field::angles, angles.at(axis), axis);
  }
}

/// Viewers take their contrast from the header.
class mrc_statistics {
 public:
  void add(pixel_type type, const void* pixels, std::size_t count) {
    totals own;
    visit_pixel_type(type, [&](auto zero) {
      for (std::size_t index = 0; index < count; ++index) {
        const auto value = static_cast<double>(static_cast<const decltype(zero)*>(pixels)[index]);
        if (std::isfinite(value)) own.add({1, value, value * value, value, value});
      }
    });
    const std::lock_guard lock(mutex_);
    all_.add(own);
  }

  void put(binary_fields& header) const {
    if (all_.count == 0) return;
    const double mean = all_.sum / all_.count;
    header.put<float>(mrc_field::least_greatest_mean, all_.least, 0);
    header.put<float>(mrc_field::least_greatest_mean, all_.greatest, 1);
    header.put<float>(mrc_field::least_greatest_mean, mean, 2);
    header.put<float>(mrc_field::deviation,
                      std::sqrt((std::max)((all_.squares / all_.count) - (mean * mean), 0.0)));
  }

 private:
  struct totals {
    double count = 0;
    double sum = 0;
    double squares = 0;
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;

    void add(const totals& more) {
      *this = {count + more.count, sum + more.sum, squares + more.squares,
               (std::min)(least, more.least), (std::max)(greatest, more.greatest)};
    }
  };

  std::mutex mutex_;
  totals all_;
};

inline void write_mrc(const image_plan& plan, const volume_ref& given) {
  check_mrc(plan);
  const volume_ref stored = retyped(plan, given, mrc_type_for(plan.type), "MRC");
  mrc_statistics statistics;
  volume_ref counted = stored;
  counted.dense = nullptr;
  counted.move = [&](const box& part, void* pixels) {
    stored.move(part, pixels);
    statistics.add(stored.type, pixels, part.size());
  };
  binary_fields header{std::string(mrc_field::end, '\0')};
  flat_output file(plan);
  file.add(header.bytes);
  file.add_pixels(framing::none, {plan, counted, "CSTZYX"});

  header.put<std::int32_t>(mrc_field::extents, plan.extent('X'), 0);
  header.put<std::int32_t>(mrc_field::extents, plan.extent('Y'), 1);
  header.put<std::int32_t>(mrc_field::extents, plan.extent('Z') * plan.extent('T'), 2);
  const int whole_mode = stored.type == pixel_type::int8    ? 0
                         : stored.type == pixel_type::int16 ? 1
                                                            : 6;
  header.put<std::int32_t>(mrc_field::mode, stored.type == pixel_type::float32 ? 2 : whole_mode);
  header.put<std::int32_t>(mrc_field::version, 20141);
  header.put_text(mrc_field::mark, "MAP DD");  // and the stamp of little-endian numbers
  put_mrc_space(header, plan);
  statistics.put(header);
  file.commit(header.bytes);
}

}  // namespace clespan::detail
