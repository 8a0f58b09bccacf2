// clespan::tiff, clespan::fft and clespan::mpi.
#include <cmath>
#include <iostream>

#include <clespan/fft.hpp>
#include <clespan/io/tiff.hpp>
#include <clespan/mpi.hpp>

namespace cle = clespan;

int main(int argc, char** argv) {
  return cle::mpi::run(argc, argv, [](const cle::process_group& world) {
    if (world.size() == 1) std::cout << "a group of ranks: right\n";
    cle::host_array<float, 2> pixels(cle::shape{2, 4});
    for (float& pixel : pixels) pixel = 7;
    cle::write_tiff("a.tif", pixels);
    if (cle::read_tiff<float>("a.tif")[7] == 7) std::cout << "a TIFF file: right\n";
    if (std::abs(cle::pull(cle::fft(cle::push(pixels)))[0] - 56) < 1e-3)
      std::cout << "a spectrum: right\n";
    return 0;
  });
}
