// A file that cannot be read rightly gets an error that names it and the cause.

#include <random>

#include <clespan/io/tiff.hpp>

#include "tiff_maker.hpp"

namespace {

struct bad_file {
  support::scratch_folder folder;
  std::filesystem::path path = folder / "image.tif";

  void refused(const std::string& cause) const {
    REQUIRE_FAILS(cle::read_tiff<double>(path), cle::io_error, cause);
    REQUIRE_FAILS(cle::read_tiff<double>(path), cle::io_error, path.string());
  }
  void refused(const std::string& bytes, const std::string& cause) const {
    cle::detail::write_file(path, bytes);
    refused(cause);
  }
  void refused(const std::vector<maker::page>& pages, const std::string& cause) const {
    maker::save(path, pages);
    refused(cause);
  }
};

std::string with_tags(const std::vector<maker::entry>& changes) {
  return maker::bare_file("", std::string(100, 'x'), changes);
}

}  // namespace

TEST_CASE_METHOD(bad_file, "what is not a TIFF file") {
  refused("No such file");
  refused("", "not a TIFF file");
  refused("label,area\n1,20\n", "not a TIFF file");
  REQUIRE_FAILS(cle::read_tiff_info(folder.path()), cle::io_error, "not a regular file");
}

TEST_CASE_METHOD(bad_file, "a file cut at any length is refused, or has lost no pixel") {
  const std::vector<std::vector<maker::page>> files{
      maker::stack(3, {}, {.strip_rows = 7}), maker::stack(3, {}, {.compression = COMPRESSION_LZW}),
      maker::stack(2, {}, {.bits = 8, .tile_height = 16, .tile_width = 16})};
  for (const char* mode : {"wl", "wb8"}) {
    for (const auto& pages : files) {
      maker::save(path, pages, mode);
      const auto whole = support::values_of(cle::read_tiff<double>(path));
      for (auto length = std::filesystem::file_size(path); length-- > 0;) {
        std::filesystem::resize_file(path, length);
        CAPTURE(mode, length);
        try {
          const auto pixels = cle::read_tiff<double>(path);
          REQUIRE(support::values_of(pixels) == whole);
        } catch (const cle::io_error& problem) {
          REQUIRE_THAT(problem.what(), Catch::Matchers::ContainsSubstring("truncated"));
        }
      }
    }
  }
}

TEST_CASE_METHOD(bad_file, "pixels or pages that are missing") {
  refused(maker::bare_file("", std::string(11, 'x')), "truncated");
  refused(maker::bare_file("ImageJ=1.53t\nimages=3\n", std::string(35, 'x')), "needs 3 pages");
  refused(maker::bare_file("ImageJ=1.53t\nimages=2\n", std::string(12, 'x')), "needs 2 pages");
  refused(maker::stack(2, "ImageJ=1.53t\nimages=3\nslices=3\n"), "needs 3 pages, but it has 2");
  refused(maker::stack(2, R"({"shape": [3, 7, 9]})"), "needs 3 pages, but it has 2");
  refused(maker::stack(2, maker::ome({maker::ome_pixels("XYZCT", 3, 1, 1)})), "needs 3 pages");
  refused(maker::stack(2, maker::ome({maker::ome_pixels("XYZCT", 2, 1, 1, "<TiffData IFD='1'/>")})),
          "needs 2 pages, but it has 1");
  refused(with_tags({{TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}}), "cannot be decoded");
}

TEST_CASE_METHOD(bad_file, "a JPEG that is smaller than its page, or ends early") {
  if (TIFFIsCODECConfigured(COMPRESSION_JPEG) == 0) SKIP("this libtiff has no JPEG");
  maker::page page{.height = 16, .width = 48, .bits = 8, .compression = COMPRESSION_JPEG};
  page.strip_rows = 16;
  const auto noise = support::random_pixels<int>(cle::shape{16, 48}, 1);
  page.values.assign(noise.begin(), noise.end());
  maker::save(path, {page}, "wl");
  const std::string whole = cle::detail::read_file(path);

  std::string wider = whole;
  const std::string width_entry{0, 1, 3, 0, 1, 0, 0, 0, 48};
  wider.at(wider.find(width_entry) + 8) = 64;
  refused(wider, "cannot be decoded");
  const std::size_t scan = whole.find("\xff\xda");
  refused(std::string(whole).replace(scan + 50, 2, "\xff\xd9"), "cannot be decoded");
}

TEST_CASE_METHOD(bad_file, "absurd sizes are refused before any allocation") {
  for (const std::uint32_t side : {60'000U, 2'000'000'000U}) {
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
      refused(with_tags({{TIFFTAG_IMAGEWIDTH, side},
                         {TIFFTAG_IMAGELENGTH, side},
                         {TIFFTAG_COMPRESSION, static_cast<std::uint32_t>(compression)}}),
              "damaged");
    }
  }
  refused(with_tags({{TIFFTAG_TILEWIDTH, 1U << 20U}, {TIFFTAG_TILELENGTH, 1U << 20U}}), "too few");
  refused(with_tags({{TIFFTAG_IMAGEWIDTH, 0}}), "damaged");
  refused(maker::bare_file("ImageJ=1.53t\nimages=900000000000\n", std::string(12, 'x')),
          "needs 900000000000 pages");
  refused(maker::stack(2, "ImageJ=1.53t\nchannels=4294967296\nslices=4294967296\n"), "damaged");
  refused(maker::stack(2, maker::ome({maker::ome_pixels("XYZCT", 1U << 30U, 1U << 30U, 16)})),
          "but it has 2");
}

TEST_CASE_METHOD(bad_file, "a directory that leads back to itself") {
  refused(maker::bare_file("", std::string(12, 'x'), {}, 8), "runs in a circle");
}

TEST_CASE_METHOD(bad_file, "what is not supported is named") {
  refused(with_tags({{TIFFTAG_BITSPERSAMPLE, 24}}), "24-bit integer pixels");
  refused(with_tags({{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXINT}}), "complex pixels");
  refused(with_tags({{TIFFTAG_COMPRESSION, 33003}}), "compression scheme 33003");
  refused(with_tags({{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CIELAB}}), "colour space");
  refused(with_tags({{TIFFTAG_IMAGEDEPTH, 2}}), "ImageDepth");

  auto unlike = maker::stack(2, R"({"shape": [2, 7, 9]})");
  unlike[1] = maker::marked(0, {.bits = 8});
  refused(unlike, "do not form a stack: page 0 has 9 x 7 pixels with 1 x 16 bits, but page 1");
  refused(maker::stack(4, R"({"shape": [2, 2, 7, 9]})"), "does not say which axis is z");
  refused(maker::stack(2, R"({"shape": [2, 7, 9], "axes": "HYX"})"), "not slices, channels or");
  refused(maker::stack(1, maker::ome({})), "has no image");
  refused(maker::stack(1, maker::ome({maker::ome_pixels("XYZCT", 1, 1, 1) + "<ModuloAlongZ/>"})),
          "folds another axis into z");
  refused(maker::stack(1, maker::ome({maker::ome_pixels(
                              "XYZCT", 2, 1, 1,
                              "<TiffData IFD='0'/><TiffData FirstZ='1'>"
                              "<UUID FileName='z1.ome.tif'>urn:uuid:2</UUID></TiffData>")})),
          "another file, 'z1.ome.tif'");
}

TEST_CASE_METHOD(bad_file, "a damaged description is not taken for a plain stack") {
  refused(maker::stack(2, "ImageJ=1.53t\nimages=2\nchannels=-2\n"), "channels=-2");
  refused(maker::stack(4, "ImageJ=1.53t\nimages=4\nchannels=3\n"), "4 images are not 3 channels");
  refused(maker::stack(2, "ImageJ=1.53t\nimages=2\norder=zzz\n"), "order=zzz");
  refused(maker::stack(2, R"({"shape": [2, 7, 9], "axes": "CYX")"), "description is damaged");
  refused(maker::stack(2, R"({"shape": [2, 7, 9], "axes": "XC"})"), "name them with .axes");
  const auto ome = [](const std::string& order, std::size_t slices, const std::string& inside) {
    return maker::ome({maker::ome_pixels(order, slices, 1, 1, inside)});
  };
  refused(maker::stack(2, ome("XYZCT", 2, "<TiffData>")), "OME description is damaged");
  refused(maker::stack(2, ome("XYZZT", 2, "")), "DimensionOrder is 'XYZZT'");
  refused(maker::stack(2, ome("XYZCT", 0, "")), "SizeZ is '0'");
  refused(maker::stack(2, ome("XYZCT", 2, "<TiffData FirstT='1'/>")), "outside the image");
  refused(maker::stack(2, ome("XYZCT", 2, ""), {.width = 10}), "gives 9 x 7 pixels");
}

TEST_CASE_METHOD(bad_file, "random damage gives pixels or an io_error") {
  const maker::page tiled{.samples = 3,
                          .photometric = PHOTOMETRIC_RGB,
                          .compression = COMPRESSION_LZW,
                          .tile_height = 16,
                          .tile_width = 16};
  std::mt19937 engine(3);
  std::size_t refusals = 0;
  for (const auto& pages : {maker::stack(2, "ImageJ=1.53t\nimages=2\nchannels=2\n", {.bits = 12}),
                            maker::stack(2, R"({"shape": [2, 7, 9, 3]})", tiled),
                            maker::stack(2, maker::ome({maker::ome_pixels("XYZCT", 2, 1, 1)}))}) {
    maker::save(path, pages);
    const std::string whole = cle::detail::read_file(path);
    for (int round = 0; round < (support::full() ? 5000 : 700); ++round) {
      std::string bytes = whole;
      for (int hit = 0; hit < 3; ++hit)
        bytes[engine() % bytes.size()] = static_cast<char>(engine());
      cle::detail::write_file(path, bytes);
      try {
        const auto pixels = cle::read_tiff<double>(path);
        REQUIRE(pixels.shape() == cle::read_tiff_info(path).shape);
      } catch (const cle::io_error&) {
        ++refusals;
      }
    }
  }
  REQUIRE(refusals > 0);
}
