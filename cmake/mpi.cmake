# Defines clespan::mpi, the target for <clespan/mpi.hpp>, where MPI is found. An installed copy
# includes this file too.
if(NOT TARGET MPI::MPI_CXX AND CMAKE_CXX_COMPILER_LOADED)
  find_package(MPI 3 QUIET COMPONENTS CXX)
endif()

if(TARGET MPI::MPI_CXX AND NOT TARGET clespan::mpi)
  add_library(clespan::mpi INTERFACE IMPORTED GLOBAL)
  target_link_libraries(clespan::mpi INTERFACE clespan::clespan MPI::MPI_CXX)
endif()
if(TARGET clespan::mpi)
  set(clespan_mpi_FOUND TRUE)
endif()
