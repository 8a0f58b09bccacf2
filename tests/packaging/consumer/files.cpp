// clespan::io with NIfTI, but without Zarr.
#include <iostream>
#include <string_view>

#include <clespan/io/image.hpp>

namespace cle = clespan;

int main() {
  cle::host_array<float, 2> pixels(cle::shape{1, 2});
  pixels[0] = pixels[1] = 7;
  cle::write_image("a.nii.gz", pixels);
  if (cle::pull(cle::load<float>("a.nii.gz"))[1] == 7)
    std::cout << "a format that is there: right\n";
  try {
    cle::write_image("a.zarr", pixels);
  } catch (const cle::io_error& problem) {
    if (std::string_view(problem.what()).find("libblosc-dev") != std::string_view::npos) {
      std::cout << "one that is not: right\n";
    }
  }
}
