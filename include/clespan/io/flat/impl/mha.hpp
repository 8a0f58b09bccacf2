#pragma once

// MetaImage: .mha, and .mhd with its pixels in another file.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/io/flat/impl/text_header.hpp>
#include <clespan/io/flat/impl/unpack.hpp>
#include <clespan/io/flat/impl/writer.hpp>

namespace clespan::detail {

/// By pixel_type.
inline constexpr std::array<std::string_view, 10> mha_types{
    "MET_CHAR", "MET_UCHAR",     "MET_SHORT",      "MET_USHORT", "MET_INT",
    "MET_UINT", "MET_LONG_LONG", "MET_ULONG_LONG", "MET_FLOAT",  "MET_DOUBLE"};

inline pixel_type mha_type(const text_header& header) {
  std::string_view name = header.value({"ElementType"});
  if (name.ends_with("_ARRAY")) name.remove_suffix(6);
  if (name == "MET_LONG") return pixel_type::int32;
  if (name == "MET_ULONG") return pixel_type::uint32;
  for (std::size_t type = 0; type < mha_types.size(); ++type) {
    if (mha_types.at(type) == name) return static_cast<pixel_type>(type);
  }
  header.refuse_field("ElementType");
}

inline void read_mha_axes(const text_header& header, flat_image& image) {
  const auto rank = static_cast<std::size_t>(header.whole("NDims", 1, 10));
  const dims sizes = header.extents("DimSize", rank);
  const std::vector<double> steps = header.reals({"ElementSpacing", "ElementSize"}, rank);
  const std::string_view unit = header.value({"DistanceUnits"});
  for (std::size_t axis = rank; axis-- > 0;) {
    image.axes.push_back({axis < 5 ? "XYZTC"[axis] : '?', sizes[axis]});
    if (!steps.empty()) image.axes.back().step = std::abs(steps[axis]);
    if (unit != "?") image.axes.back().unit = unit;
  }
  const auto channels =
      static_cast<std::size_t>(header.whole("ElementNumberOfChannels", 1, INT64_MAX, 1));
  // ITK stores the colours of a picture just as it does any vector.
  const bool is_picture = image.coding.stored == pixel_type::uint8 &&
                          (channels == 3 || channels == 4) && header.value({"Name"}) != "channels";
  if (channels > 1)
    image.axes.push_back({is_picture || header.value({"Name"}) == "colours" ? 'S' : 'C', channels});
  forget_noted_steps(image.axes, header.value({"Comment"}));

  const std::vector<double> origin = header.reals({"Offset", "Origin", "Position"}, rank);
  const std::vector<double> matrix =
      header.reals({"TransformMatrix", "Rotation", "Orientation"}, rank * rank);
  if (origin.empty() && matrix.empty()) return;
  frame space{vector_in(origin)};
  for (std::size_t axis = 0; axis < 3 && axis < rank; ++axis) {
    vector3& direction = space.axes.at(axis);
    if (!matrix.empty()) direction = vector_in(matrix, axis * rank, rank);
    if (!steps.empty() && steps[axis] < 0) direction = scaled(direction, -1);
  }
  image.placement = placement_of(space);
}

inline std::shared_ptr<image_reader> open_mha(const std::filesystem::path& path,
                                              const image_read_options& options) {
  const auto file = std::make_shared<const byte_file>(path);
  line_reader lines(*file, 0);
  text_header header(*file);
  while (header.value({"ElementDataFile"}).empty()) {
    const std::optional<std::string> line = lines.next();
    if (!line) header.refuse_field("ElementDataFile");
    const std::size_t sign = line->find('=');
    if (sign != std::string::npos) header.set(line->substr(0, sign), line->substr(sign + 1));
  }
  const auto is_true = [](std::string_view word) {
    return word.starts_with('T') || word.starts_with('t') || word.starts_with('1');
  };
  flat_image image;
  image.coding.stored = mha_type(header);
  if (is_true(header.value({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}))) {
    image.coding.order = std::endian::big;
  }
  read_mha_axes(header, image);

  const std::string_view name = header.value({"ElementDataFile"});
  if (name.starts_with("LIST") || name.find('%') != std::string_view::npos) {
    file->refuse({"its pixels are in a list of files, which is not supported"});
  }
  const bool is_local = upper_case(name) == "LOCAL";
  image.file = is_local ? file
                        : std::make_shared<const byte_file>(
                              path_below(path.parent_path(), std::string(name), path));
  const std::int64_t skip = header.whole("HeaderSize", -1, INT64_MAX / 4, 0);
  const std::uint64_t start = skip > 0   ? static_cast<std::uint64_t>(skip)
                              : is_local ? lines.offset()
                                         : 0;
  image.require_exact_length();
  if (!header.value({"BinaryData"}).empty() && !is_true(header.value({"BinaryData"}))) {
    image.most_excess = 0;
    parse_text_from(image, start);
  } else if (is_true(header.value({"CompressedData"}))) {
    inflate_from(image, start);
  } else {
    if (skip < 0) image.count_from_end(path);
    image.offset = (std::max)(image.offset, start);
  }
  return std::make_shared<flat_reader>(path, image, options);
}

/// Its length does not depend on `packed_bytes`.
inline std::string mha_header_for(const image_plan& plan, std::uint64_t packed_bytes) {
  const bool is_packed = asks_for_deflate(plan, "an MHA file");
  const double length = picometres_in(plan.calibration.unit);
  const written_geometry geometry(plan, length >= 1e9 ? "mm" : "um");
  const std::size_t rank = plan.extent('T') > 1                         ? 4
                           : plan.has('Z') || !geometry.space.is_flat() ? 3
                                                                        : 2;
  const auto line = [rank](std::string_view name, const auto& value_at) {
    std::string words = text({name, " ="});
    for (std::size_t axis = 0; axis < rank; ++axis) append_text(words, {" ", value_at(axis)});
    return words + "\n";
  };
  std::string header =
      text({"ObjectType = Image\nNDims = ", rank,
            "\nBinaryData = True\nBinaryDataByteOrderMSB = False\nCompressedData = ",
            is_packed ? "True\n" : "False\n"});
  if (is_packed) {
    const std::string digits = text({packed_bytes});
    append_text(header,
                {"CompressedDataSize = ", std::string(20 - digits.size(), ' '), digits, "\n"});
  }
  if (!geometry.note.empty()) append_text(header, {"Comment = ", geometry.note, "\n"});
  if (plan.placement) {
    header += line("TransformMatrix", [&](std::size_t axis) {
      std::string row;
      for (std::size_t along = 0; along < rank; ++along) {
        const double identity = along == axis ? 1 : 0;
        append_text(row,
                    {along > 0 ? " " : "",
                     axis < 3 && along < 3 ? geometry.space.axes.at(axis).at(along) : identity});
      }
      return row;
    });
    header += line("Offset",
                   [&](std::size_t axis) { return axis < 3 ? geometry.space.origin.at(axis) : 0; });
  }
  header += line("ElementSpacing",
                 [&](std::size_t axis) { return axis < 3 ? geometry.steps.at(axis) : 1; });
  if (!geometry.unit.empty()) append_text(header, {"DistanceUnits = ", geometry.unit, "\n"});
  header += line("DimSize", [&](std::size_t axis) { return plan.extent("XYZT"[axis]); });
  if (const std::size_t channels = plan.extent('C') * plan.extent('S'); channels > 1) {
    append_text(header, {"Name = ", channels == plan.extent('S') ? "colours" : "channels",
                         "\nElementNumberOfChannels = ", channels, "\n"});
  }
  return text({header, "ElementType = ", mha_types.at(static_cast<std::size_t>(plan.type)),
               "\nElementDataFile = LOCAL\n"});
}

inline void check_mha(const image_plan& plan) { mha_header_for(plan, 0); }

inline void write_mha(const image_plan& plan, const volume_ref& volume) {
  const std::string header = mha_header_for(plan, 0);
  flat_output file(plan);
  file.add(header);
  file.add_pixels(plan.compression == image_compression::deflate ? framing::zlib : framing::none,
                  {plan, volume, "TZYXCS"});
  file.commit(mha_header_for(plan, file.size() - header.size()));
}

}  // namespace clespan::detail
