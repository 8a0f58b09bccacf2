#pragma once

// NIfTI-1 and NIfTI-2, and their forerunner Analyze.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>

#include <clespan/io/flat/impl/nifti_space.hpp>

namespace clespan::detail {

/// By pixel_type.
inline constexpr std::array<int, 10> nifti_types{256, 2, 4, 512, 8, 768, 1024, 1280, 16, 64};
inline constexpr int nifti_rgb = 128;
inline constexpr int nifti_rgba = 2304;
/// By their code.
inline constexpr std::array<std::string_view, 4> nifti_units{"", "m", "mm", micrometre};

/// The other file of a pair, whose name ends in `to`.
inline std::filesystem::path nifti_partner(std::filesystem::path path, std::string_view to) {
  if (upper_case(path.extension().string()) == ".GZ") path.replace_extension();
  const std::string own = path.extension().string();
  path.replace_extension(own == upper_case(own) ? upper_case(to) : std::string(to));
  std::filesystem::path packed = path;
  packed += ".gz";
  std::error_code absent;
  return !std::filesystem::exists(path, absent) && std::filesystem::exists(packed, absent) ? packed
                                                                                           : path;
}

inline void read_nifti_axes(const nifti_header& header, bool is_analyze, flat_image& image) {
  using field = nifti_header;
  const auto dim = [&](std::size_t index) {
    return header.get<std::int16_t, std::int64_t>(field::dim, index);
  };
  if (dim(0) < 1 || dim(0) > 7) image.file->refuse({"it is damaged: it claims ", dim(0), " axes"});
  std::optional<frame> space = is_analyze ? std::nullopt : nifti_sform(header);
  if (!space && !is_analyze) space = nifti_qform(header);
  if (space) image.placement = placement_of(space->mirrored(right_anterior_superior));
  if (image.placement) image.placement->nifti = nifti_spaces_of(header);
  const std::size_t unit = header.get<std::uint8_t, std::uint32_t>(field::units) % 8;
  for (auto index = static_cast<std::size_t>(std::max<std::int64_t>(dim(0), 3)); index > 0;
       --index) {
    const bool is_there = static_cast<std::int64_t>(index) <= dim(0);
    if (is_there && dim(index) < 0) image.file->refuse({"it is damaged: an extent is negative"});
    stored_axis axis{"XYZTC??"[index - 1], is_there ? static_cast<std::size_t>(dim(index)) : 1};
    if (index <= 3 && (is_there || space)) {
      // Viewers go by the transform, where the two disagree.
      const double stated = std::abs(header.real(field::pixdim, index));
      const double shown = space ? length_of(space->axes.at(index - 1)) : stated;
      axis.step = std::abs(shown - stated) <= 1e-4 * stated ? stated : shown;
      axis.unit = is_analyze || unit >= nifti_units.size() ? "" : nifti_units.at(unit);
    }
    image.axes.push_back(axis);
  }
  forget_noted_steps(image.axes, header.fields.text_at(header.at(field::description), 80));
}

inline void read_nifti_coding(const nifti_header& header, flat_image& image) {
  const int code = header.fields.get<std::int16_t>(header.at(nifti_header::datatype));
  image.coding.order = header.fields.order;
  if (code == nifti_rgb || code == nifti_rgba) {
    image.axes.push_back({'S', code == nifti_rgb ? 3U : 4U});
    return;
  }
  const auto* const type = std::find(nifti_types.data(), nifti_types.data() + 10, code);
  if (type == nifti_types.data() + 10) {
    image.file->refuse({"its pixels (NIfTI data type ", code,
                        ") are complex, single bits or too wide, which is not supported"});
  }
  image.coding.stored = static_cast<pixel_type>(type - nifti_types.data());
  const double slope = header.real(nifti_header::scaling);
  const double intercept = header.real(nifti_header::scaling, 1);
  if (slope == 0 || !std::isfinite(slope)) return;
  image.coding.slope = slope;
  image.coding.intercept = std::isfinite(intercept) ? intercept : 0;
}

inline std::shared_ptr<image_reader> open_nifti(const std::filesystem::path& given,
                                                const image_read_options& options) {
  const std::string name = upper_case(given.filename().string());
  const bool names_pixels = name.ends_with(".IMG") || name.ends_with(".IMG.GZ");
  const std::filesystem::path path = names_pixels ? nifti_partner(given, ".hdr") : given;
  flat_image image = open_maybe_gzipped(path);
  nifti_header header{header_of(image, 540)};
  const auto stated_size = [&] { return header.fields.get<std::uint32_t>(0); };
  if (stated_size() != 348 && stated_size() != 540) header.fields.order = std::endian::big;
  header.is_second = stated_size() == 540;
  if (stated_size() != header.size()) refuse_to_read(path, {"it has no NIfTI header"});
  if (header.fields.bytes.size() < header.size()) {
    refuse_to_read(path, {"it is truncated: its NIfTI header breaks off"});
  }
  const std::string_view magic = header.fields.text_at(header.at(nifti_header::magic), 4);
  const bool is_pair = !magic.starts_with("n+");
  if (is_pair) image = open_maybe_gzipped(nifti_partner(path, ".img"));
  read_nifti_axes(header, is_pair && !magic.starts_with("ni"), image);
  read_nifti_coding(header, image);
  const double offset = header.is_second ? static_cast<double>(header.fields.get<std::int64_t>(168))
                                         : header.real(nifti_header::vox_offset);
  if (!(offset >= 0) || offset > 0x1p53) image.file->refuse_past_end();
  image.offset =
      std::max<std::uint64_t>(static_cast<std::uint64_t>(offset), is_pair ? 0 : header.size() + 4);
  return std::make_shared<flat_reader>(path, image, options);
}

/// Throws if the plan does not suit the format.
inline std::string nifti_header_for(const image_plan& plan) {
  using field = nifti_header;
  const bool is_packed = upper_case(plan.path.extension().string()) == ".GZ";
  if (plan.compression != image_compression::usual &&
      asks_for_deflate(plan, "a NIfTI file") != is_packed) {
    plan.refuse<argument_error>(
        {"a NIfTI file is compressed if its name ends in .gz, and only then"});
  }
  const bool is_rgb = plan.has('S') && plan.type == pixel_type::uint8;
  const dims extents{plan.extent('X'),
                     plan.extent('Y'),
                     plan.extent('Z'),
                     plan.extent('T'),
                     plan.extent('C') * (is_rgb ? 1 : plan.extent('S')),
                     1,
                     1};
  nifti_header header{{}, *std::max_element(extents.begin(), extents.end()) > INT16_MAX};
  header.fields.bytes.resize(header.size() + 4);
  header.fields.put<std::int32_t>(0, header.size());
  header.fields.put_text(header.at(field::magic),
                         header.is_second ? std::string_view("n+2\0\r\n\x1A\n", 8) : "n+1");
  const int rank = extents[4] > 1 ? 5 : extents[3] > 1 ? 4 : plan.has('Z') ? 3 : 2;
  header.put<std::int16_t, std::int64_t>(field::dim, rank);
  constexpr int vector_intent = 1007;
  if (rank == 5) header.put<std::int16_t, std::int32_t>(field::intent, vector_intent);
  const int colours = plan.extent('S') == 3 ? nifti_rgb : nifti_rgba;
  header.fields.put<std::int16_t>(
      header.at(field::datatype),
      is_rgb ? colours : nifti_types.at(static_cast<std::size_t>(plan.type)));
  header.fields.put<std::int16_t>(header.at(field::bitpix),
                                  8 * (is_rgb ? plan.extent('S') : facts(plan.type).bytes));
  header.put<float, std::int64_t>(field::vox_offset, header.size() + 4);
  header.put<float, double>(field::scaling, 1);

  const double length = picometres_in(plan.calibration.unit);
  const std::size_t unit = length >= 1e12 ? 1 : length >= 1e9 ? 2 : 3;
  const written_geometry geometry(plan, nifti_units.at(unit));
  header.put<std::uint8_t, std::uint32_t>(field::units, geometry.unit.empty() ? 0 : unit);
  header.fields.put_text(header.at(field::description), geometry.note);
  header.put<float, double>(field::pixdim, 1);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    header.put<std::int16_t, std::int64_t>(field::dim, extents[axis], axis + 1);
    header.put<float, double>(field::pixdim, axis < 3 ? geometry.steps.at(axis) : 1, axis + 1);
  }
  if (plan.placement) put_nifti_space(header, geometry, plan.placement->nifti);
  return header.fields.bytes;
}

inline void check_nifti(const image_plan& plan) { nifti_header_for(plan); }

inline void write_nifti(const image_plan& plan, const volume_ref& volume) {
  const std::string header = nifti_header_for(plan);
  flat_output file(plan);
  file.add_pixels(
      upper_case(plan.path.extension().string()) == ".GZ" ? framing::gzip : framing::none,
      {plan, volume, plan.type == pixel_type::uint8 ? "CTZYXS" : "CSTZYX"}, header);
  file.commit();
}

}  // namespace clespan::detail
