// split_nuclei on several machines: mpirun -n 4 split_nuclei_mpi IMAGE.zarr --scratch SHARED_FOLDER

#include <clespan/mpi.hpp>

#include "analysis.hpp"
#include "common/tiles.hpp"

int main(int argc, char** argv) {
  return clespan::mpi::run(argc, argv, [&](const clespan::process_group& world) {
    silence_other_ranks(world);
    const auto parsed = parse_arguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    return split_nuclei(std::get<arguments>(parsed), world);
  });
}
