// count_objects on several machines: mpirun -n 4 count_objects_mpi IMAGE.tif

#include <clespan/mpi.hpp>

#include "analysis.hpp"
#include "common/tiles.hpp"

namespace cle = clespan;

int main(int argc, char** argv) {
  return cle::mpi::run(argc, argv, [&](const cle::process_group& world) {
    silence_other_ranks(world);
    const auto parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    return count_objects(std::get<arguments>(parsed), world);
  });
}
