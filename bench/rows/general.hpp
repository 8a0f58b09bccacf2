#pragma once

// The main rows again on other shapes, pixel types and sizes of filter. A row named `work@case` is
// compared with `work@listed`, for each byte that it must move and for each tap.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

/// V and what is made of it, in any shape.
struct volume_set {
  explicit volume_set(const cle::shape<3>& extents)
      : words(cle::push(cle::mdspan(nuclei(extents, spots_in(extents)).data(), extents[0],
                                    extents[1], extents[2]))) {}

  cle::device_array<std::uint16_t, 3> words;
  cle::device_array<std::uint8_t, 3> bytes = cle::copy<std::uint8_t>(words / 13);
  cle::device_array<float, 3> floats = cle::copy<float>(words);
  cle::device_array<std::uint8_t, 3> mask = cle::evaluate(words > 1000);
  cle::device_array<std::uint8_t, 3> background = cle::evaluate(words <= 1000);
  cle::device_array<std::uint32_t, 3> labels = cle::connected_component_labeling(mask);
};

/// Adds the rows of one case. It shares the arrays with them.
class general_case {
 public:
  general_case(std::string name, std::shared_ptr<const volume_set> set)
      : name_(std::move(name)), set_(std::move(set)) {}

  /// The rows that are listed on floats. `image` is one of the set's.
  template <class T>
  void add_float_rows(const cle::device_array<T, 3>& image) const {
    add_blur("gauss2", image, 2);
    add_blur("gauss10", image, 10);
    add("otsu", (3 * sizeof(T)) + 1, 0, [&image] { return cle::threshold_otsu(image); });
    add("add", sizeof(T) + 4, 0, [&image] { return cle::add_image_and_scalar(image, 1); });
    add("sum", sizeof(T), 0, [&image] { return cle::sum_of_all_pixels(image); });
    add("max_z", sizeof(T), 0, [&image] { return cle::maximum_z_projection(image); });
  }

  /// The rows that are listed on uint16.
  template <class T>
  void add_integer_rows(const cle::device_array<T, 3>& image) const {
    const auto& labels = set_->labels;
    add("pipeline", (2 * sizeof(T)) + 26, 0, [&image] { return pipeline(image); });
    add("stats", sizeof(T) + 4, 0, [&] { return cle::labels_statistics(labels, image); });
    add_maximum("max_r2", image, 2);
    add_maximum("max_r15", image, 15);
    add("median3d", 2 * sizeof(T), 27, [&image] { return cle::median(image, 1); });
  }

  void add_all_rows() const {
    const volume_set& in = *set_;
    add_float_rows(in.floats);
    add_integer_rows(in.words);
    add("label", 5, 0, [&in] { return cle::connected_component_labeling(in.mask); });
    add("edt", 5, 0, [&in] { return cle::distance_transform(in.background); });
    add("expand", 8, 0, [&in] { return cle::expand_labels(in.labels, 10); });
    add("voronoi_otsu", 6, 0, [&in] { return cle::voronoi_otsu_labeling(in.words, 2, 2); });
  }

  template <class T>
  void add_blur(const char* work, const cle::device_array<T, 3>& image, double sigma) const {
    add(work, sizeof(T) + 4, 3 * ((2 * static_cast<std::size_t>(4 * sigma)) + 1),
        [&image, sigma] { return cle::gaussian_blur(image, sigma); });
  }

  template <class T>
  void add_maximum(const char* work, const cle::device_array<T, 3>& image,
                   std::size_t radius) const {
    add(work, 2 * sizeof(T), 3 * ((2 * radius) + 1),
        [&image, radius] { return cle::maximum_filter(image, static_cast<double>(radius)); });
  }

 private:
  template <class Work>
  void add(const char* name, std::size_t bytes, std::size_t taps, const Work& work) const {
    const std::size_t voxels = set_->words.size();
    row(name + ("@" + name_), [work, kept = set_] { return work(); },
        {{"bytes", static_cast<double>(bytes * voxels)},
         {"taps", static_cast<double>(taps * voxels)}});
  }

  std::string name_;
  std::shared_ptr<const volume_set> set_;
};

inline void add_general(std::size_t edge) {
  const auto shaped = [](std::size_t z, std::size_t y, std::size_t x) {
    return std::make_shared<const volume_set>(cle::shape{z, y, x});
  };
  const auto cube = shaped(edge, edge, edge);
  general_case("listed", cube).add_all_rows();
  general_case("odd", shaped(edge - 3, edge - 1, edge + 1)).add_all_rows();
  general_case("thin", shaped(edge / 32, 8 * edge, 8 * edge)).add_all_rows();
  general_case("uint16", cube).add_float_rows(cube->words);
  general_case("uint8", cube).add_float_rows(cube->bytes);
  general_case("uint8", cube).add_integer_rows(cube->bytes);
  for (const char* sigma : {"1", "1.5", "3", "5"}) {
    general_case(std::string("sigma_") + sigma, cube)
        .add_blur("gauss2", cube->floats, std::stod(sigma));
  }
  for (const std::size_t radius : {1U, 4U, 7U, 40U}) {
    general_case("radius_" + std::to_string(radius), cube)
        .add_maximum("max_r2", cube->words, radius);
  }
}

}  // namespace bench
