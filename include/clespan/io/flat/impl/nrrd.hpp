#pragma once

#include <algorithm>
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

/// By pixel_type. The first of each is written.
inline constexpr std::array<std::string_view, 10> nrrd_types{
    "int8,int8_t,signed char",
    "uint8,uint8_t,uchar,unsigned char",
    "int16,int16_t,short,short int,signed short,signed short int",
    "uint16,uint16_t,ushort,unsigned short,unsigned short int",
    "int32,int32_t,int,signed int",
    "uint32,uint32_t,uint,unsigned int",
    "int64,int64_t,longlong,long long,long long int,signed long long,signed long long int",
    "uint64,uint64_t,ulonglong,unsigned long long,unsigned long long int",
    "float",
    "double"};

inline pixel_type nrrd_type(const text_header& header) {
  for (std::size_t type = 0; type < nrrd_types.size(); ++type) {
    for (const std::string_view name : words_in(nrrd_types.at(type), ",")) {
      if (upper_case(name) == upper_case(header.value({"type"})))
        return static_cast<pixel_type>(type);
    }
  }
  header.refuse_field("type");
}

/// The vector of each axis, fastest first; empty for "none".
inline std::vector<std::vector<double>> nrrd_directions(const text_header& header,
                                                        std::size_t rank) {
  constexpr std::string_view name = "space directions";
  std::vector<std::vector<double>> found;
  for (std::string_view rest = header.value({name}); !rest.empty();) {
    const std::size_t end = rest.starts_with("none") ? 3 : rest.find(')');
    if (end == std::string_view::npos || found.size() == rank) header.refuse_field(name);
    found.push_back(rest.starts_with("none") ? std::vector<double>()
                                             : header.reals_in(name, rest.substr(0, end)));
    if (std::isnan(length_of(vector_in(found.back())))) found.back().clear();
    rest = trimmed(rest.substr(end + 1));
  }
  if (!found.empty() && found.size() != rank) header.refuse_field(name);
  return found;
}

/// What stands between each pair of quotes.
inline std::vector<std::string_view> nrrd_strings(std::string_view list) {
  std::vector<std::string_view> found;
  for (std::size_t open = list.find('"'); open != std::string_view::npos;) {
    const std::size_t close = list.find('"', open + 1);
    if (close == std::string_view::npos) break;
    found.push_back(list.substr(open + 1, close - open - 1));
    open = list.find('"', close + 1);
  }
  return found;
}

inline char nrrd_axis_name(std::string_view kind, bool lacks_direction) {
  const std::string name = upper_case(kind);
  if (name == "TIME") return 'T';
  if (name == "RGB-COLOR" || name == "RGBA-COLOR") return 'S';
  const bool may_be_spatial =
      name.empty() || name == "DOMAIN" || name == "SPACE" || name == "???" || name == "NONE";
  return may_be_spatial && !lacks_direction ? '?' : 'C';
}

inline void read_nrrd_axes(const text_header& header, flat_image& image) {
  const auto rank = static_cast<std::size_t>(header.whole("dimension", 1, 16));
  const dims sizes = header.extents("sizes", rank);
  const std::vector<std::string_view> kinds = header.words("kinds", rank);
  const std::vector<double> spacings = header.reals({"spacings"}, rank);
  const std::vector<std::vector<double>> directions = nrrd_directions(header, rank);
  const std::vector<std::string_view> units = nrrd_strings(header.value({"units"}));
  const std::vector<std::string_view> space_units = nrrd_strings(header.value({"space units"}));
  frame space{vector_in(header.reals_in("space origin", header.value({"space origin"}))), {}};
  const std::vector<double> starts = header.reals({"axis mins", "axismins"}, rank);
  const std::vector<std::string_view> centers =
      header.words(header.value({"centers"}).empty() ? "centerings" : "centers", rank);
  std::size_t spatial = 0;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const bool has_direction = !directions.empty() && !directions[axis].empty();
    stored_axis own{
        nrrd_axis_name(kinds.empty() ? "" : kinds[axis], !directions.empty() && !has_direction),
        sizes[axis]};
    if (!spacings.empty()) own.step = std::abs(spacings[axis]);
    if (axis < units.size()) own.unit = units[axis];
    if (own.name == '?' && spatial < 3) {
      if (has_direction) {
        own.step = length_of(space.axes.at(spatial) = vector_in(directions[axis]));
        if (!space_units.empty()) own.unit = space_units.front();
      } else if (!spacings.empty() && !starts.empty() && std::isfinite(starts[axis])) {
        const bool starts_at_edge = centers.empty() || upper_case(centers[axis]) != "NODE";
        space.axes.at(spatial).at(spatial) = spacings[axis];
        space.origin.at(spatial) = starts[axis] + (starts_at_edge ? spacings[axis] / 2 : 0);
      }
      own.name = "XYZ"[spatial++];
    } else if (own.name == '?' && has_direction) {
      own.name = 'T';  // the fourth axis of a space
    }
    image.axes.insert(image.axes.begin(), own);
  }
  forget_noted_steps(image.axes, header.value({"content"}));

  const std::string name = upper_case(header.value({"space"}));
  if (name.starts_with("RAS") || name.starts_with("RIGHT-ANT")) {
    space = space.mirrored(right_anterior_superior);
  } else if (name.starts_with("LAS") || name.starts_with("LEFT-ANT")) {
    space = space.mirrored({1, -1, 1});
  }
  if (std::isnan(length_of(space.origin))) space.origin = {};
  image.placement = placement_of(space);
}

inline void find_nrrd_pixels(const text_header& header, std::uint64_t start,
                             const std::filesystem::path& path, flat_image& image) {
  if (const std::string_view name = header.value({"data file"}); !name.empty()) {
    if (name.starts_with("LIST") ||
        (name.find('%') != std::string_view::npos && words_in(name).size() >= 4)) {
      refuse_to_read(path, {"its pixels are in a list of files, which is not supported"});
    }
    image.file =
        std::make_shared<const byte_file>(path_below(path.parent_path(), std::string(name), path));
    start = 0;
  }
  line_reader lines(*image.file, start);
  for (std::int64_t left = header.whole("line skip", 0, INT64_MAX, 0); left > 0; --left) {
    if (!lines.next()) image.file->refuse_past_end();
  }
  start = lines.offset();
  const std::string encoding = upper_case(header.value({"encoding"}));
  const std::int64_t skip = header.whole("byte skip", encoding == "RAW" ? -1 : 0, INT64_MAX / 4, 0);
  const auto skipped = static_cast<std::uint64_t>(skip);
  image.require_exact_length();
  if (encoding == "ASCII" || encoding == "TEXT" || encoding == "TXT") {
    image.most_excess = 0;
    parse_text_from(image, start + skipped);
    return;
  }
  const std::string order = upper_case(header.value({"endian"}));
  if (image.coding.bytes() > 1 && order != "LITTLE" && order != "BIG")
    header.refuse_field("endian");
  if (order == "BIG") image.coding.order = std::endian::big;
  if (encoding == "RAW") {
    image.offset = start + skipped;
    if (skip < 0) image.count_from_end(path);
    if (skip < 0) image.offset = (std::max)(image.offset, start);
  } else if (encoding == "HEX") {
    unpack_as<text_stream>(image, start + skipped, 1, std::nullopt);
  } else if (encoding == "GZ" || encoding == "GZIP") {
    inflate_from(image, start);
    image.offset = skipped;
  } else if (encoding == "BZ2" || encoding == "BZIP2") {
    unbzip_from(image, start);
    image.offset = skipped;
  } else {
    header.refuse_field("encoding");
  }
}

inline std::shared_ptr<image_reader> open_nrrd(const std::filesystem::path& path,
                                               const image_read_options& options) {
  const auto file = std::make_shared<const byte_file>(path);
  line_reader lines(*file, 0);
  if (!lines.next().value_or("").starts_with("NRRD000")) file->refuse({"it has no NRRD header"});
  text_header header(*file);
  for (std::string line; !(line = lines.next().value_or("")).empty();) {
    const std::size_t colon = line.find(':');
    if (line.starts_with('#') || trimmed(line).empty()) continue;
    if (colon == std::string::npos)
      file->refuse({"it is damaged: its header has ", in_quotes(line)});
    if (line[colon + 1] == '=') continue;  // a user's own note
    header.set(line.substr(0, colon), line.substr(colon + 1));
    if (header.value({"data file"}).starts_with("LIST")) break;
  }
  flat_image image;
  image.file = file;
  image.coding.stored = nrrd_type(header);
  read_nrrd_axes(header, image);
  find_nrrd_pixels(header, lines.offset(), path, image);
  return std::make_shared<flat_reader>(path, image, options);
}

/// A unit as a NRRD string, which is ASCII on one line.
inline std::string nrrd_unit(std::string_view unit) {
  if (unit == micrometre) return " \"um\"";
  if (unit == angstrom) return " \"angstrom\"";
  std::string plain(unit);
  std::erase_if(plain, [](char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; });
  return " \"" + plain + "\"";
}

inline std::string nrrd_header_for(const image_plan& plan) {
  const bool is_packed = asks_for_deflate(plan, "a NRRD file");
  // ITK takes the numbers for millimetres.
  const std::string_view unit =
      picometres_in(plan.calibration.unit) > 1e9 ? "mm" : std::string_view(plan.calibration.unit);
  const written_geometry geometry(plan, unit);
  // ITK needs time to be an axis of the space.
  const bool has_time = plan.placement && plan.extent('T') > 1;
  const std::size_t space_rank = plan.has('Z') || !geometry.space.is_flat() || has_time ? 3 : 2;
  const auto vector = [&](const vector3& v) {
    return space_rank == 2 ? text({"(", v[0], ",", v[1], ")"})
                           : text({"(", v[0], ",", v[1], ",", v[2], has_time ? ",0)" : ")"});
  };
  std::size_t rank = 0;
  std::string sizes;
  std::string kinds;
  std::string steps;
  std::string units;
  for (const char name : std::string_view("SXYZCT")) {
    const std::size_t axis = std::string_view("XYZ").find(name);
    if (plan.extent(name) == 1 && axis >= space_rank) continue;
    ++rank;
    sizes += text({" ", plan.extent(name)});
    const char* const colours = plan.extent('S') == 3 ? " RGB-color" : " RGBA-color";
    kinds += axis < 3 ? " domain" : name == 'S' ? colours : name == 'T' ? " time" : " list";
    if (plan.placement) {
      steps +=
          " " + (axis < 3 ? vector(scaled(geometry.space.axes.at(axis), geometry.steps.at(axis)))
                 : name == 'T' ? "(0,0,0,1)"
                               : "none");
      if (axis < 3 || name == 'T') units += nrrd_unit(axis < 3 ? unit : "");
    } else {
      const bool is_known = axis < 3 && plan.calibration.known.at(2 - axis);
      steps += is_known ? text({" ", geometry.steps.at(axis)}) : " nan";
      units += nrrd_unit(is_known ? unit : "");
    }
  }
  std::string header = text(
      {"NRRD0004\ntype: ", words_in(nrrd_types.at(static_cast<std::size_t>(plan.type)), ",")[0],
       "\ndimension: ", rank, "\nsizes:", sizes, "\nkinds:", kinds, "\n"});
  if (plan.placement) {
    append_text(header, {space_rank == 3 ? "space: left-posterior-superior" : "space dimension: 2",
                         has_time ? "-time" : "", "\nspace directions:", steps,
                         "\nspace origin: ", vector(geometry.space.origin), "\n"});
    if (!geometry.note.empty()) append_text(header, {"content: ", geometry.note, "\n"});
  } else if (plan.calibration.known != image_calibration().known) {
    append_text(header, {"spacings:", steps, "\n"});
  }
  if (!plan.calibration.unit.empty()) {
    append_text(header, {plan.placement ? "space units:" : "units:", units, "\n"});
  }
  return text({header, "endian: little\nencoding: ", is_packed ? "gzip" : "raw", "\n\n"});
}

inline void check_nrrd(const image_plan& plan) { nrrd_header_for(plan); }

inline void write_nrrd(const image_plan& plan, const volume_ref& volume) {
  const std::string header = nrrd_header_for(plan);
  flat_output file(plan);
  file.add(header);
  file.add_pixels(plan.compression == image_compression::deflate ? framing::gzip : framing::none,
                  {plan, volume, "TCZYXS"});
  file.commit();
}

}  // namespace clespan::detail
