// Files as people save them give the same pixels.

#include <array>
#include <bit>
#include <numeric>
#include <random>

#include <clespan/io/tiff.hpp>

#include "tiff_maker.hpp"

namespace {

using marks = std::vector<int>;

/// The first pixel of each slice, which tells the page and sample that it came from.
marks marks_in(const std::filesystem::path& path, const cle::tiff_read_options& part = {}) {
  const auto volume = cle::read_tiff<int>(path, part);
  marks found;
  for (std::size_t z = 0; z < volume.extent(0); ++z) found.push_back(volume(z, 0, 0));
  return found;
}

/// Checks 3 channels, 4 slices and 2 time points, stored in `order`, fastest first.
void check_hyperstack(const std::filesystem::path& path, const std::string& order) {
  const cle::tiff_info info = cle::read_tiff_info(path);
  REQUIRE(info.shape == cle::shape{4, 7, 9});
  REQUIRE(info.channels == 3);
  REQUIRE(info.time_points == 2);
  const std::string names = "CZT";
  const std::array<std::size_t, 3> extents{3, 4, 2};
  for (std::size_t page = 0; page < 24; ++page) {
    std::array<std::size_t, 3> at{};
    std::size_t rest = page;
    for (const char name : order) {
      at[names.find(name)] = rest % extents[names.find(name)];
      rest /= extents[names.find(name)];
    }
    REQUIRE(marks_in(path, {.channel = at[0], .time = at[2]})[at[1]] ==
            static_cast<int>(10 * page));
  }
}

/// Saves random bits in a random layout, and compares every bit of every channel.
template <class T, class Bits>
void check_random_layout(const std::filesystem::path& path, std::mt19937_64& engine) {
  const auto pick = [&](std::uint32_t count) {
    return static_cast<std::uint32_t>(engine() % count);
  };
  constexpr bool real = std::is_floating_point_v<T>;
  constexpr int integer_format = std::is_signed_v<T> ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
  maker::page like{.height = 1 + pick(40), .width = 1 + pick(70), .samples = 1 + (2 * pick(2))};
  like.bits = 8 * sizeof(T);
  like.sample_format = real ? SAMPLEFORMAT_IEEEFP : integer_format;
  if (like.samples == 3) like.photometric = PHOTOMETRIC_RGB;
  like.planar = pick(2) == 0;
  like.compression = std::array{COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_LZW,
                                COMPRESSION_ADOBE_DEFLATE}[pick(4)];
  like.strip_rows = 1 + pick(45);
  like.tile_height = 16 * (1 + pick(2));
  like.tile_width = 16 * pick(3);
  const std::string mode = std::array{"wl", "wb", "wl8", "wb8"}[pick(4)];
  if ((like.compression == COMPRESSION_LZW || like.compression == COMPRESSION_ADOBE_DEFLATE) &&
      pick(2) == 0) {
    // libtiff writes the float predictor wrongly in the other byte order than the host's.
    if (real && (mode[1] == 'l') == (std::endian::native == std::endian::little)) {
      like.predictor = PREDICTOR_FLOATINGPOINT;
    } else if (sizeof(T) < 8) {
      like.predictor = PREDICTOR_HORIZONTAL;
    }
  }
  std::vector<maker::page> pages = maker::stack(1 + pick(3), {}, like);
  for (maker::page& page : pages) {
    for (std::uint64_t& value : page.values) value = static_cast<Bits>(engine());
    // No NaNs, whose bits a copy need not keep.
    for (std::uint64_t& value : page.values) value &= ~(std::uint64_t{real} << (like.bits - 2));
  }
  maker::save(path, pages, mode);

  CAPTURE(like.bits, like.sample_format, like.samples, like.planar, like.compression,
          like.predictor, like.strip_rows, like.tile_width, mode);
  const cle::tiff_info info = cle::read_tiff_info(path);
  REQUIRE(info.type == cle::pixel_type_of<T>);
  REQUIRE(info.shape == cle::shape{pages.size(), like.height, like.width});
  REQUIRE(info.channels == like.samples);
  for (std::size_t channel = 0; channel < like.samples; ++channel) {
    std::vector<T> expected;
    for (const maker::page& page : pages) {
      for (std::size_t at = channel; at < page.values.size(); at += like.samples) {
        expected.push_back(std::bit_cast<T>(static_cast<Bits>(page.values[at])));
      }
    }
    REQUIRE(support::values_of(cle::read_tiff<T>(path, {.channel = channel})) == expected);
  }
}

struct in_folder {
  support::scratch_folder folder;
  std::filesystem::path path = folder / "image.tif";
};

}  // namespace

TEST_CASE_METHOD(in_folder, "every type, byte order, compression and layout gives its pixels") {
  std::mt19937_64 engine(5);
  for (int round = 0; round < 60; ++round) {
    check_random_layout<std::uint8_t, std::uint8_t>(path, engine);
    check_random_layout<std::int8_t, std::uint8_t>(path, engine);
    check_random_layout<std::uint16_t, std::uint16_t>(path, engine);
    check_random_layout<std::int16_t, std::uint16_t>(path, engine);
    check_random_layout<std::uint32_t, std::uint32_t>(path, engine);
    check_random_layout<std::int32_t, std::uint32_t>(path, engine);
    check_random_layout<std::uint64_t, std::uint64_t>(path, engine);
    check_random_layout<std::int64_t, std::uint64_t>(path, engine);
    check_random_layout<float, std::uint32_t>(path, engine);
    check_random_layout<double, std::uint64_t>(path, engine);
  }
}

TEST_CASE_METHOD(in_folder, "masks and packed samples are widened") {
  for (const std::uint32_t bits : {1U, 2U, 4U, 10U, 12U, 14U}) {
    for (const std::uint32_t tile : {0U, 16U}) {
      CAPTURE(bits, tile);
      maker::page page{.height = 19, .width = 21, .samples = 3, .bits = bits};
      page.photometric = PHOTOMETRIC_RGB;
      page.tile_height = page.tile_width = tile;
      const auto all = support::random_pixels<int>(cle::shape{19, 21, 3}, bits, 0, (1 << bits) - 1);
      page.values.assign(all.begin(), all.end());
      maker::save(path, {page}, "wb");
      REQUIRE(cle::read_tiff_info(path).type ==
              (bits < 8 ? cle::pixel_type::uint8 : cle::pixel_type::uint16));
      std::vector<int> green;
      for (std::size_t at = 1; at < all.size(); at += 3) green.push_back(all[at]);
      REQUIRE(support::values_of(cle::read_tiff<int, 2>(path, {.channel = 1})) == green);
    }
  }
}

TEST_CASE_METHOD(in_folder, "a palette or an inverted display leaves the stored numbers") {
  maker::save(path, {maker::marked(7, {.bits = 8, .photometric = PHOTOMETRIC_MINISWHITE})});
  REQUIRE(marks_in(path) == marks{7});

  maker::page page = maker::marked(7, {.bits = 8, .photometric = PHOTOMETRIC_PALETTE});
  std::vector<std::uint16_t> map(256, 40000);
  page.more_tags = [&](TIFF* file) {
    TIFFSetField(file, TIFFTAG_COLORMAP, map.data(), map.data(), map.data());
  };
  maker::save(path, {page});
  REQUIRE(cle::read_tiff_info(path).channels == 1);
  REQUIRE(marks_in(path) == marks{7});
}

TEST_CASE_METHOD(in_folder, "a colour JPEG gives red, green and blue") {
  if (TIFFIsCODECConfigured(COMPRESSION_JPEG) == 0) SKIP("this libtiff has no JPEG");
  maker::page page{.height = 32, .width = 48, .samples = 3, .bits = 8};
  page.photometric = PHOTOMETRIC_YCBCR;
  page.compression = COMPRESSION_JPEG;
  page.strip_rows = 16;
  page.more_tags = [](TIFF* file) { TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB); };
  page = maker::marked(1, page);
  for (std::uint64_t& value : page.values) value *= 70;
  maker::save(path, {page});
  for (const std::size_t channel : {0U, 1U, 2U}) {
    REQUIRE(std::abs(marks_in(path, {.channel = channel})[0] -
                     static_cast<int>(70 * (channel + 1))) <= 3);
  }
}

TEST_CASE_METHOD(in_folder, "values are converted, but never cut to fit an integer") {
  maker::save(path, {maker::marked(300)});
  REQUIRE(cle::read_tiff<float, 2>(path)(6, 8) == 300.0F);
  REQUIRE_FAILS(cle::read_tiff<std::uint8_t>(path), cle::argument_error,
                "uint16 value 300 does not fit uint8");
  maker::save(path, {maker::marked(0xffff, {.sample_format = SAMPLEFORMAT_INT})});
  REQUIRE(marks_in(path) == marks{-1});
  REQUIRE_FAILS(cle::read_tiff<std::uint16_t>(path), cle::argument_error, "value -1 does not fit");
  for (const float value : {2.5F, 2147483648.0F}) {
    maker::save(path, {maker::marked(std::bit_cast<std::uint32_t>(value),
                                     {.bits = 32, .sample_format = SAMPLEFORMAT_IEEEFP})});
    REQUIRE_FAILS(cle::read_tiff<int>(path), cle::argument_error, "does not fit int32");
  }
}

TEST_CASE_METHOD(in_folder, "thumbnails and pyramid levels are not slices") {
  maker::page flagged = maker::marked(1, {.height = 6, .width = 8});
  flagged.more_tags = [](TIFF* file) {
    TIFFSetField(file, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
  };
  const maker::page unflagged = maker::marked(2, {.height = 4, .width = 5, .bits = 8});
  maker::save(path, {flagged, maker::marked(10), flagged, maker::marked(20), unflagged});
  REQUIRE(cle::read_tiff_info(path).shape == cle::shape{2, 7, 9});
  REQUIRE(marks_in(path) == marks{10, 20});
  REQUIRE(marks_in(path, {.series = 1}) == marks{2});

  maker::save(path, {maker::marked(10), maker::marked(3, {.height = 4, .width = 5})});
  REQUIRE(cle::read_tiff_info(path).series == 1);
  REQUIRE(marks_in(path, {.level = 1}) == marks{3});

  maker::save(path, {flagged});
  REQUIRE(marks_in(path) == marks{1});
}

TEST_CASE_METHOD(in_folder, "channels and time points are never slices, in any order") {
  maker::save(path, maker::stack(24, "ImageJ=1.53t\nimages=24\nchannels=3\nslices=4\nframes=2\n"));
  check_hyperstack(path, "CZT");
  maker::save(path, maker::stack(24, "ImageJ=1.53t\nchannels=3\nslices=4\nframes=2\norder=ztc"));
  check_hyperstack(path, "ZTC");

  std::string order = "CTZ";
  do {
    CAPTURE(order);
    maker::save(path, maker::stack(24, maker::ome({maker::ome_pixels("XY" + order, 4, 3, 2)})));
    check_hyperstack(path, order);

    const std::string axes(order.rbegin(), order.rend());
    std::string json = R"({"gain": [NaN, -Infinity], "axes": ")" + axes + R"(YX", "shape": [)";
    for (const char name : axes) json += std::to_string(2 + std::string("TCZ").find(name)) + ", ";
    maker::save(path, maker::stack(24, json + "7, 9]}"));
    check_hyperstack(path, order);
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE_METHOD(in_folder, "ImageJ's stacks along one axis") {
  maker::save(path, maker::stack(3, "ImageJ=1.53t\nimages=3\n"));
  REQUIRE(marks_in(path) == marks{0, 10, 20});
  maker::save(path, maker::stack(3, "ImageJ=1.53t\nimages=3\nframes=3\n"));
  REQUIRE(marks_in(path, {.time = 2}) == marks{20});
  maker::save(path, maker::stack(3, "ImageJ=1.53t\r\nimages=3\r\nchannels=3\r\n"));
  REQUIRE(marks_in(path, {.channel = 1}) == marks{10});
}

TEST_CASE_METHOD(in_folder, "the colours of RGB pages are channels") {
  const maker::page rgb{.samples = 3, .bits = 8, .photometric = PHOTOMETRIC_RGB};
  for (const std::string& description :
       {std::string("ImageJ=1.53t\nimages=2\nslices=2\n"),
        std::string("SCIFIO=0.45.0\nimages=6\nchannels=3\nslices=2\n"),
        std::string(R"({"shape": [2, 7, 9, 3]})"), std::string(R"({"shape": "round"})"),
        maker::ome({maker::ome_pixels("XYCZT", 2, 3, 1)})}) {
    CAPTURE(description);
    maker::save(path, maker::stack(2, description, rgb));
    REQUIRE(cle::read_tiff_info(path).channels == 3);
    REQUIRE(marks_in(path, {.channel = 2}) == marks{2, 12});
  }
  maker::save(path, maker::stack(3, "ImageJ=1.53t\nimages=3\nchannels=3\n", rgb));
  REQUIRE(cle::read_tiff_info(path).channels == 9);
  REQUIRE(marks_in(path, {.channel = 7}) == marks{21});
}

TEST_CASE_METHOD(in_folder, "three slices that tifffile stored as one RGB page stay slices") {
  const maker::page rgb{.samples = 3, .photometric = PHOTOMETRIC_RGB, .planar = true};
  maker::save(path, maker::stack(1, R"({"shape": [3, 7, 9], "axes": "ZYX"})", rgb));
  REQUIRE(marks_in(path) == marks{0, 1, 2});
}

TEST_CASE_METHOD(in_folder, "a stack with one directory has all its pages") {
  std::string pixels;
  for (char value = 0; value < 24; ++value) pixels += {1, value};
  for (const char* description :
       {"ImageJ=1.53t\nimages=4\nchannels=2\nslices=2\n",
        R"({"shape": [2, 2, 2, 3], "axes": "ZCYX", "truncated": true})"}) {
    cle::detail::write_file(path, maker::bare_file(description, pixels));
    const auto volume = cle::read_tiff<int>(path, {.channel = 1});
    REQUIRE(volume.shape() == cle::shape{2, 2, 3});
    REQUIRE(support::values_of(volume) ==
            marks{262, 263, 264, 265, 266, 267, 274, 275, 276, 277, 278, 279});
  }
}

TEST_CASE_METHOD(in_folder, "OME's TiffData elements place each page") {
  const std::string own = "<UUID FileName='before renaming.ome.tif'>urn:uuid:1</UUID>";
  const std::string blocks = "<TiffData IFD='3'>" + own +
                             "</TiffData><TiffData IFD='2' FirstZ='1'/>" +
                             "<TiffData IFD='0' FirstC='1' PlaneCount='2'/>";
  maker::save(path, maker::stack(4, maker::ome({maker::ome_pixels("XYZCT", 2, 2, 1, blocks)})));
  REQUIRE(marks_in(path) == marks{30, 20});
  REQUIRE(marks_in(path, {.channel = 1}) == marks{0, 10});

  maker::save(path, maker::stack(2,
                                 "<o:OME xmlns:o='ome'><o:Image><o:Pixels DimensionOrder='XYZCT' "
                                 "SizeX='9' SizeY='7' SizeZ='1' SizeC='1' SizeT='2'/>"
                                 "</o:Image></o:OME>"));
  REQUIRE(marks_in(path, {.time = 1}) == marks{10});
}

TEST_CASE_METHOD(in_folder, "separate images in one file are series") {
  auto pages = maker::stack(
      5, maker::ome({maker::ome_pixels("XYZCT", 2, 1, 1, "<TiffData IFD='0' PlaneCount='2'/>"),
                     maker::ome_pixels("XYZCT", 3, 1, 1, "<TiffData IFD='2' PlaneCount='3'/>")}));
  for (const bool by_tifffile : {false, true}) {
    if (by_tifffile) {
      pages[0].description = R"({"shape": [2, 7, 9]})";
      pages[2].description = R"({"shape": [3, 7, 9]})";
    }
    maker::save(path, pages);
    REQUIRE(cle::read_tiff_info(path).series == 2);
    REQUIRE(marks_in(path) == marks{0, 10});
    REQUIRE(marks_in(path, {.series = 1}) == marks{20, 30, 40});
    REQUIRE_FAILS(marks_in(path, {.series = 2}), cle::argument_error, "no series 2; the last is 1");
  }
  for (maker::page& page : pages) page.description = R"({"shape": [7, 9]})";
  maker::save(path, pages);
  REQUIRE(marks_in(path) == marks{0, 10, 20, 30, 40});
}

TEST_CASE_METHOD(in_folder, "a part or a rank that the file lacks is refused") {
  maker::save(path, maker::stack(2));
  REQUIRE_FAILS(marks_in(path, {.channel = 1}), cle::argument_error, "no channel 1; the last is 0");
  REQUIRE_FAILS(marks_in(path, {.time = 1}), cle::argument_error, "no time point 1");
  REQUIRE_FAILS(marks_in(path, {.series = 1}), cle::argument_error, "no series 1");
  REQUIRE_FAILS((cle::read_tiff<int, 2>(path)), cle::shape_error, "it has 2 slices");
}

TEST_CASE_METHOD(in_folder, "the spacing comes from ImageJ's description and resolution") {
  const auto info_of = [&](const std::string& lines, double per_x, double per_y,
                           int unit = RESUNIT_NONE) {
    maker::page like;
    like.more_tags = [=](TIFF* file) {
      TIFFSetField(file, TIFFTAG_XRESOLUTION, per_x);
      TIFFSetField(file, TIFFTAG_YRESOLUTION, per_y);
      TIFFSetField(file, TIFFTAG_RESOLUTIONUNIT, unit);
    };
    maker::save(path, maker::stack(2, lines.empty() ? "" : "ImageJ=1.53t\n" + lines, like));
    const cle::tiff_info info = cle::read_tiff_info(path);
    return std::pair(info.spacing, info.unit);
  };
  using found = std::pair<cle::voxel_spacing, std::string>;
  REQUIRE(info_of("unit=micron\nspacing=4.0\n", 2, 4) == found({4, 0.25, 0.5}, "\xC2\xB5m"));
  REQUIRE(cle::read_tiff_info(path).plane_spacing() == cle::voxel_spacing(0.25, 0.5));
  REQUIRE(info_of("unit=\\u00B5m\nzunit=nm\nspacing=-2.5E2\n", 2, 2) ==
          found({0.25, 0.5, 0.5}, "\xC2\xB5m"));
  REQUIRE(info_of("images=2\n", 8, 8, RESUNIT_CENTIMETER) == found({1, 0.125, 0.125}, "cm"));
  REQUIRE(info_of("unit=nm\n", 1 / 0.1625, 1 / 0.26) == found({1, 0.26, 0.1625}, "nm"));
  REQUIRE(info_of("unit=pixel\nspacing=3\n", 1, 1) == found({3, 1, 1}, ""));
  for (const char* unusable : {"spacing=0\n", "spacing=1,5\n", "unit=nm\nzunit=s\nspacing=2\n"}) {
    REQUIRE(info_of(unusable, 2, 2).first == cle::voxel_spacing(1, 0.5, 0.5));
    REQUIRE(support::known_steps(cle::read_tiff_info(path).spacing) ==
            std::array{false, true, true});
  }
  REQUIRE(info_of("unit=um\n", 2e4, 2e4, RESUNIT_CENTIMETER) == found({1, 0.5, 0.5}, "\xC2\xB5m"));
  // These say how large to print, no more.
  REQUIRE(info_of("", 72, 72, RESUNIT_INCH) == found());
  REQUIRE(info_of("unit=inch\n", 300, 300, RESUNIT_INCH) == found());
}

TEST_CASE_METHOD(in_folder, "the spacing comes from each OME image's physical sizes") {
  const auto image = [](const std::string& sizes, const std::string& page) {
    return "<Pixels " + sizes + maker::ome_pixels("XYZCT", 1, 1, 1, page).substr(7);
  };
  maker::save(
      path,
      maker::stack(
          2,
          maker::ome({image("PhysicalSizeX='0.25' PhysicalSizeY='0.5'", "<TiffData IFD='0'/>"),
                      image("PhysicalSizeX='65' PhysicalSizeXUnit='nm'", "<TiffData IFD='1'/>")})));
  REQUIRE(cle::read_tiff_info(path).spacing == cle::voxel_spacing(7, 0.5, 0.25));
  REQUIRE(cle::read_tiff_info(path).unit == "\xC2\xB5m");
  REQUIRE(cle::read_tiff_info(path, {.series = 1}).spacing == cle::voxel_spacing(7000, 1, 65));
  REQUIRE(cle::read_tiff_info(path, {.series = 1}).unit == "nm");
}

TEST_CASE_METHOD(in_folder, "files of the first release open whole, with their spacing") {
  maker::page like{.strip_rows = 7};  // and a directory after each page's pixels
  like.more_tags = [](TIFF* file) {
    TIFFSetField(file, TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
    TIFFSetField(file, TIFFTAG_YRESOLUTION, 40000.0);
    TIFFSetField(file, TIFFTAG_XRESOLUTION, 20000.0);
  };
  maker::save(path, maker::stack(3,
                                 R"({"shape": [3, 7, 9], "axes": "ZYX", )"
                                 R"("spacing_zyx": [2, 0.25, 0.5], "unit": "\u00b5m"})",
                                 like));
  REQUIRE(marks_in(path) == marks{0, 10, 20});
  cle::tiff_info info = cle::read_tiff_info(path);
  REQUIRE(info.spacing == cle::voxel_spacing(2, 0.25, 0.5));
  REQUIRE(support::known_steps(info.spacing) == std::array{true, true, true});
  REQUIRE(info.unit == "\xC2\xB5m");

  maker::save(path, maker::stack(1,
                                 R"({"shape": [7, 9], "axes": "YX", )"
                                 R"("spacing_zyx": [1, 250, 500], "unit": "nm"})",
                                 like));
  info = cle::read_tiff_info(path);
  REQUIRE(info.plane_spacing() == cle::voxel_spacing(250, 500));
  REQUIRE(support::known_steps(info.spacing) == std::array{false, true, true});
  REQUIRE(info.unit == "nm");
}
