// count_objects on several machines: mpirun -n 4 count_objects_mpi IMAGE.tif

#include <iostream>

#include <clespan/mpi.hpp>

#include "analysis.hpp"

namespace cle = clespan;

int main(int argc, char** argv) {
  return cle::mpi::run(argc, argv, [&](const cle::process_group& world) {
    if (world.rank() > 0) {  // the first rank speaks for all; run() itself reports failures
      std::cout.setstate(std::ios::failbit);
      std::cerr.setstate(std::ios::failbit);
    }
    const auto parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    return count_objects(std::get<arguments>(parsed), world);
  });
}
