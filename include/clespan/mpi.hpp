#pragma once

/// \file
/// Sharing a tiled_volume between machines. Link the CMake target `clespan::mpi`.

#include <functional>

#include <mpi.h>

#include <clespan/tiles/whole.hpp>

namespace clespan {

/// Another process of the group failed. The message gives its rank and its own message.
class CLESPAN_SHARED rank_error : public error {
 public:
  using error::error;
};

/// Running on several machines.
namespace mpi {

/// The ranks of a communicator, which all call this. The library has threads of its own, but calls
/// MPI only on the one that calls an operation. That needs `MPI_THREAD_FUNNELED` if it is the
/// thread that started MPI, and otherwise `MPI_THREAD_SERIALIZED`. Throws argument_error if MPI is
/// not running, or at a lower level.
[[nodiscard]] process_group group_of(MPI_Comm communicator);

/// The whole of a program: starts MPI, calls `body` with the group of all ranks, ends MPI, and
/// returns what `body` returned. If `body` throws on any rank, the message goes to standard error
/// and the job ends with status 1. Ranks that are still busy three seconds after one has thrown, or
/// has returned anything but 0, are aborted.
int run(int& argc, char**& argv, const std::function<int(const process_group&)>& body);

}  // namespace mpi
}  // namespace clespan

#include <clespan/mpi/impl/mpi.ipp>
