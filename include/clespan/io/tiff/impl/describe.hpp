#pragma once

#include <tiffio.h>

#include <nlohmann/json.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <clespan/io/tiff/impl/plan.hpp>

namespace clespan::detail {

/// The unit as a JSON string in ASCII, with its quotes.
inline std::string quoted_unit(const tiff_plan& plan) {
  try {
    return nlohmann::json(plan.calibration.unit).dump(-1, ' ', true);
  } catch (const nlohmann::json::type_error&) {
    fail<argument_error>({"cannot write '", plan.path.string(), "': the unit is not UTF-8 text"});
  }
}

inline bool is_calibrated(const tiff_plan& plan) {
  return plan.calibration.known != image_calibration().known;
}

/// ImageJ opens 32-bit integers too, as float.
inline bool suits_imagej(const tiff_plan& plan) {
  if (plan.is_big()) return false;
  if (plan.has('S')) {
    return plan.type == pixel_type::uint8 && plan.extent('S') == 3 && plan.extent('C') == 1;
  }
  return plan.type != pixel_type::int8 && facts(plan.type).bytes < 8;
}

/// OME has no 64-bit integers, and a fixed list of units.
inline bool suits_ome(const tiff_plan& plan) {
  const std::string& unit = plan.calibration.unit;
  return plan.type != pixel_type::int64 && plan.type != pixel_type::uint64 &&
         (unit.empty() || !std::isnan(picometres_in(unit)));
}

inline std::string imagej_description(const tiff_plan& plan) {
  std::string lines = text({"ImageJ=1.11a\nimages=", plan.pages(), "\n"});
  const auto count = [&](std::string_view key, char name) {
    if (plan.extent(name) > 1) append_text(lines, {key, "=", plan.extent(name), "\n"});
  };
  count("channels", 'C');
  count("slices", 'Z');
  count("frames", 'T');
  if (plan.pages() > plan.extent('Z')) lines += "hyperstack=true\n";
  if (plan.extent('C') > 1) lines += "mode=grayscale\n";
  if (!is_calibrated(plan)) return lines;
  const image_calibration& calibration = plan.calibration;
  const std::string quoted = quoted_unit(plan);
  std::string_view unit = std::string_view(quoted).substr(1, quoted.size() - 2);
  if (calibration.unit == micrometre) unit = "micron";
  append_text(lines, {"unit=", unit.empty() ? "pixel" : unit, "\n"});
  // ImageJ takes y and x from the resolution tags, which keep fewer digits.
  constexpr std::array<std::string_view, 3> keys{"spacing", "spacing_y", "spacing_x"};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!calibration.known.at(axis)) continue;
    append_text(lines, {keys.at(axis), "=", calibration.steps.at(axis), "\n"});
  }
  return lines;
}

inline std::string ome_description(const tiff_plan& plan) {
  const pixel_facts& pixels = facts(plan.type);
  const std::size_t samples = plan.extent('S');
  std::string xml =
      text({R"(<?xml version="1.0" encoding="UTF-8"?>)",
            R"(<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" Creator="clespan">)",
            R"(<Image ID="Image:0"><Pixels ID="Pixels:0" DimensionOrder="XYCZT" Type=")",
            pixels.is_real ? pixels.opencl_name : pixels.name, R"(" SizeX=")", plan.extent('X'),
            R"(" SizeY=")", plan.extent('Y'), R"(" SizeZ=")", plan.extent('Z'), R"(" SizeC=")",
            plan.extent('C') * samples, R"(" SizeT=")", plan.extent('T'), "\""});
  if (samples > 1) xml += R"( Interleaved="true")";
  const image_calibration& calibration = plan.calibration;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!calibration.known.at(axis)) continue;
    const std::string name = std::string(" PhysicalSize") + std::string_view("ZYX")[axis];
    append_text(xml, {name, "=\"", calibration.steps.at(axis), "\"", name, "Unit=\"",
                      calibration.unit.empty() ? "pixel" : calibration.unit.c_str(), "\""});
  }
  xml += '>';
  for (std::size_t channel = 0; channel < plan.extent('C'); ++channel) {
    append_text(
        xml, {R"(<Channel ID="Channel:0:)", channel, R"(" SamplesPerPixel=")", samples, R"("/>)"});
  }
  append_text(xml,
              {R"(<TiffData IFD="0" PlaneCount=")", plan.pages(), R"("/></Pixels></Image></OME>)"});
  return xml;
}

/// For what neither of the others can describe.
inline std::string tifffile_description(const tiff_plan& plan) {
  std::string axes;
  std::string extents;
  for (const char name : std::string_view("TZCYXS")) {
    if (!plan.has(name)) continue;
    append_text(extents, {axes.empty() ? "" : ", ", plan.extent(name)});
    axes += name;
  }
  std::string json = text({R"({"shape": [)", extents, R"(], "axes": ")", axes, "\""});
  if (is_calibrated(plan)) {
    const auto step = [&](std::size_t axis) {
      return plan.calibration.known.at(axis) ? text({plan.calibration.steps.at(axis)}) : "null";
    };
    append_text(json, {R"(, "spacing_zyx": [)", step(0), ", ", step(1), ", ", step(2),
                       R"(], "unit": )", quoted_unit(plan)});
  }
  return json + '}';
}

/// What tells other programs the axes and the spacing of a file.
struct tiff_metadata {
  std::string description;
  // The resolution tags, which are left out if the unit is 0.
  std::uint16_t resolution_unit = RESUNIT_NONE;
  double y_resolution = 1;
  double x_resolution = 1;

  explicit tiff_metadata(const tiff_plan& plan) {
    const bool named_ome = upper_case(plan.path.stem().extension().string()) == ".OME";
    const bool for_imagej = suits_imagej(plan) && !(named_ome && suits_ome(plan));
    if (for_imagej) {
      description = imagej_description(plan);
    } else {
      description = suits_ome(plan) ? ome_description(plan) : tifffile_description(plan);
    }
    if (!is_calibrated(plan)) return;
    const image_calibration& calibration = plan.calibration;
    const double per_centimetre = picometres_in("cm") / picometres_in(calibration.unit);
    const bool in_centimetres = !for_imagej && !std::isnan(per_centimetre);
    y_resolution = (in_centimetres ? per_centimetre : 1) / calibration.steps[1];
    x_resolution = (in_centimetres ? per_centimetre : 1) / calibration.steps[2];
    if (in_centimetres) resolution_unit = RESUNIT_CENTIMETER;
    const auto fits_a_fraction = [](double value) { return value > 1e-9 && value < 4e9; };
    if (!calibration.known[1] || !calibration.known[2] || !fits_a_fraction(y_resolution) ||
        !fits_a_fraction(x_resolution)) {
      resolution_unit = 0;
    }
  }
};

}  // namespace clespan::detail
