// Describes an image, or converts it with all its channels and time points, box by box.

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>

#include <clespan/io/image.hpp>

#include "common/command_line.hpp"
#include "common/input.hpp"
#include "common/outputs.hpp"

namespace cle = clespan;

namespace {

void describe(const cle::image_info& info) {
  std::cout << "shape (z, y, x): " << info.shape << "\ntype: " << cle::name_of(info.type)
            << "\nchannels: " << info.channels << (info.rgb ? " (RGB)" : "")
            << "\ntime points: " << info.time_points << "\nseries: " << info.series
            << "\nlevels: " << info.levels << '\n';
  print_spacing(info);
  if (!info.placement) return;
  const auto print = [](const char* name, const auto& v) {
    std::cout << name << " (z, y, x): " << v[0] << ", " << v[1] << ", " << v[2] << '\n';
  };
  print("origin", info.placement->origin);
  print("direction of z", info.placement->directions[0]);
  print("direction of y", info.placement->directions[1]);
  print("direction of x", info.placement->directions[2]);
}

/// Whole blocks of the source, and whole rows, of about `pixels` in all.
cle::shape<3> slab_of(const cle::shape<3>& extents, cle::shape<3> slab, std::size_t pixels) {
  slab[2] = extents[2];
  for (std::size_t axis = 2; axis-- > 0;) {
    slab[axis] =
        std::min(extents[axis], slab[axis] * std::max<std::size_t>(pixels / slab.size(), 1));
  }
  return slab;
}

/// Colours stay side by side, on the last axis, and channels go on the second.
template <class T>
void convert(const image_arguments& asked, const cle::image_info& info,
             const std::filesystem::path& output, cle::image_write_options options) {
  const std::size_t colours = info.rgb ? info.channels : 1;
  const auto in_five = [&](std::size_t t, std::size_t c, const cle::shape<3>& zyx) {
    return info.rgb ? cle::shape<5>{t, zyx[0], zyx[1], zyx[2], c}
                    : cle::shape<5>{t, c, zyx[0], zyx[1], zyx[2]};
  };
  options.axes = info.rgb ? "TZYXS" : "TCZYX";
  cle::image_sink<T, 5> sink(output, in_five(info.time_points, info.channels, info.shape), options);
  cle::host_array<T, 3> plain;
  cle::host_array<T, 5> woven;
  for (std::size_t turn = 0; turn < info.time_points * info.channels; turn += colours) {
    cle::image_read_options part = asked.part(turn % info.channels);
    part.time = turn / info.channels;
    std::vector<cle::image_source<T>> sources;
    for (std::size_t colour = 0; colour < colours; ++colour, ++part.channel)
      sources.emplace_back(asked.image, part);
    const cle::shape<3> slab = slab_of(info.shape, sources[0].block_shape(), std::size_t{1} << 24U);
    for (std::size_t z = 0; z < info.shape[0]; z += slab[0]) {
      for (std::size_t y = 0; y < info.shape[1]; y += slab[1]) {
        plain.resize(
            {std::min(slab[0], info.shape[0] - z), std::min(slab[1], info.shape[1] - y), slab[2]});
        woven.resize(in_five(1, colours, plain.shape()));
        for (std::size_t colour = 0; colour < colours; ++colour) {
          sources[colour].read({z, y, 0}, plain.view());
          for (std::size_t at = 0; at < plain.size(); ++at)
            woven[(at * colours) + colour] = plain[at];
        }
        sink.write(in_five(part.time, turn % info.channels, {z, y, 0}), woven.view());
      }
    }
  }
  sink.commit();
}

}  // namespace

int main(int argc, char** argv) try {
  image_arguments asked;
  std::filesystem::path output;
  bool describes = false;
  cle::zarr_options zarr;
  CLI::App app("Describes an image, or converts it to the format that a name asks for.",
               "convert_image");
  add_path(app, "image", asked.image, "A file, a Zarr store, or a folder of slices")->required();
  add_path(app, "output", output,
           "A name that ends in .tif, .zarr, .nii, .nii.gz, .nrrd, .mha, .mrc or .png");
  app.add_flag("--info", describes, "Print the image's shape, type, spacing and position");
  add_part_options(app, asked);
  add_compression(app, asked.compression);
  app.add_option("--zarr", zarr.version, "2 for OME-Zarr 0.4, or 3 for 0.5")
      ->check(CLI::Range(2, 3));
  try {
    app.parse(argc, argv);
    if (output.empty() && !describes) throw CLI::RequiredError("An output or --info");
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? 0 : 2;
  }

  const cle::image_info info = read_info(asked);
  if (describes) describe(info);
  if (output.empty()) return 0;
  require_separate(info, {{"the output", output}});
  cle::image_write_options options = label_options(asked, info);
  options.zarr = zarr;
  cle::visit_pixel_type(info.type,
                        [&](auto zero) { convert<decltype(zero)>(asked, info, output, options); });
  if (info.series > 1)
    std::cout << "converted series " << asked.series << " of " << info.series << '\n';
  return 0;
} catch (const std::exception& failure) {
  return report_failure("convert_image", failure);
}
