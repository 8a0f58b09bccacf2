if(NOT TARGET example_common)
  return()
endif()

add_library(object_counting STATIC analysis.cpp arguments.cpp nuclei.cpp tiled.cpp)
target_link_libraries(object_counting PUBLIC example_common)

add_executable(count_objects main.cpp)
target_link_libraries(count_objects PRIVATE object_counting)

if(TARGET clespan::mpi)
  add_executable(count_objects_mpi mpi_main.cpp)
  target_link_libraries(count_objects_mpi PRIVATE object_counting clespan::mpi)
endif()
