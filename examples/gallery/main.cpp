// gallery FOLDER: draws the pictures of docs/gallery.md.

#include <png.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>

#include <clespan/clespan.hpp>

namespace cle = clespan;

namespace {

constexpr std::size_t side = 160;

/// Nuclei and two fibres under uneven light, with noise and a few hot pixels.
cle::host_array<float, 2> specimen() {
  std::mt19937 engine(1);
  cle::host_array<float, 2> image(cle::shape{side, side});
  for (std::size_t i = 0; i < image.size(); ++i) {
    const std::size_t row = i / side;
    const auto y = static_cast<float>(row);
    const auto x = static_cast<float>(i % side);
    float value = x / 3;
    for (const float height : {42.0F, 122.0F}) {
      value += 70 * std::exp(-std::pow(y - height - (7 * std::sin((x + height) / 15)), 2.0F) / 3);
    }
    const float cell = std::floor(x / 40) + (4 * std::floor(y / 80));
    const float distance = std::hypot(std::fmod(x, 40.0F) - 20 - (5 * std::sin(3 * cell)),
                                      std::fmod(y, 80.0F) - 17 - (3 * std::cos(5 * cell)));
    value += 130 / (1 + std::exp(distance - 9 - (3 * std::sin(cell))));
    image[i] = engine() % 150 == 0 ? 255 : value + static_cast<float>(engine() % 24);
  }
  return image;
}

/// Stretches the picture from black to white. A flat one means that something went wrong.
void save(const std::filesystem::path& path, const cle::device_array<float, 2>& picture) {
  const float least = cle::minimum_of_all_pixels(picture);
  const float range = cle::maximum_of_all_pixels(picture) - least;
  if (!(range > 0)) throw std::runtime_error(path.string() + " would be blank");
  const auto grey = cle::pull<std::uint8_t>((picture - least) * (255 / range));
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.height = static_cast<png_uint_32>(grey.extent(0));
  png.width = static_cast<png_uint_32>(grey.extent(1));
  png.format = PNG_FORMAT_GRAY;
  if (png_image_write_to_file(&png, path.string().c_str(), 0, grey.data(), 0, nullptr) == 0) {
    throw std::runtime_error(path.string() + ": " + png.message);
  }
}

void draw_restorations(const std::filesystem::path& folder,
                       const cle::device_array<float, 2>& image) {
  save(folder / "denoise_tv_chambolle.png", cle::denoise_tv_chambolle(image, 40));
  save(folder / "denoise_nl_means.png", cle::denoise_nl_means(image));
  save(folder / "denoise_bilateral.png", cle::denoise_bilateral(image, 30, 2));
  save(folder / "diffusion.png", cle::gradient_anisotropic_diffusion(image, {.num_iter = 20}));
  save(folder / "kuwahara_filter.png", cle::kuwahara_filter(image, 4, 3));
  save(folder / "unsharp_mask.png", cle::unsharp_mask(image, 2, 1.5));
}

void draw_structures(const std::filesystem::path& folder, const cle::device_array<float, 2>& clean,
                     const cle::device_array<std::uint8_t, 2>& mask) {
  save(folder / "frangi.png", cle::frangi(clean, {.sigmas = {1.5}, .black_ridges = false}));
  save(folder / "meijering.png", cle::meijering(clean, {.sigmas = {1.5}, .black_ridges = false}));
  save(folder / "canny.png",
       cle::copy<float>(cle::canny(clean, 1.5, {.low_threshold = 30, .high_threshold = 60})));
  save(folder / "gaussian_laplace.png", cle::gaussian_laplace(clean, 2));
  save(folder / "morphological_gradient.png", cle::morphological_gradient(clean, cle::disk(2)));
  save(folder / "skeletonize.png", cle::copy<float>(cle::skeletonize(mask == 0)));
  save(folder / "local_thickness.png", cle::local_thickness(mask));
  save(folder / "distance_transform_cdt.png", cle::copy<float>(cle::distance_transform_cdt(mask)));
  save(folder / "pyramid_reduce.png", cle::pyramid_reduce(clean, 2));
  save(folder / "match_template.png",
       cle::match_template(clean, clean.region({5, 5}, {31, 31}), {.pad_input = true}));
  const auto turned = cle::rotate(
      clean, 3, {.interpolation = cle::interpolation::linear, .border = cle::border::nearest});
  const auto flow = cle::optical_flow_tvl1(clean, turned);
  save(folder / "optical_flow_tvl1.png", cle::copy(flow.slice(0, 1)));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: gallery FOLDER");
  const std::filesystem::path folder = argv[1];
  std::filesystem::create_directories(folder);

  const auto image = cle::push(specimen());
  save(folder / "image.png", image);
  save(folder / "gaussian_blur.png", cle::gaussian_blur(image, 2));
  const auto clean = cle::median(image, 1);
  save(folder / "median.png", clean);
  save(folder / "sobel.png", cle::sobel(clean));
  save(folder / "tubeness.png", cle::tubeness(clean, 1.5));
  const auto nuclei = cle::grayscale_opening(clean, 4, cle::connectivity::sphere);
  save(folder / "grayscale_opening.png", nuclei);
  const auto level = cle::top_hat(nuclei, 20);
  save(folder / "top_hat.png", level);
  const auto mask = cle::threshold_otsu(level);
  save(folder / "threshold_otsu.png", cle::copy<float>(mask));
  save(folder / "where.png", cle::evaluate(cle::where(mask, image, 0)));
  save(folder / "rotate.png", cle::rotate(clean, 30, {.interpolation = cle::interpolation::cubic}));
  draw_restorations(folder, image);
  draw_structures(folder, clean, mask);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
