if(NOT TARGET example_common)
  return()
endif()

add_library(nucleus_splitting STATIC analysis.cpp arguments.cpp scene.cpp)
target_link_libraries(nucleus_splitting PUBLIC example_common)

add_executable(split_nuclei main.cpp)
target_link_libraries(split_nuclei PRIVATE nucleus_splitting)

if(TARGET clespan::mpi)
  add_executable(split_nuclei_mpi mpi_main.cpp)
  target_link_libraries(split_nuclei_mpi PRIVATE nucleus_splitting clespan::mpi)
endif()
