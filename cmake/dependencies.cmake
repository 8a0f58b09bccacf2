# What the library itself needs. A parent project's own targets are used where they exist.
include(FetchContent)

find_package(Threads REQUIRED)
if(NOT TARGET OpenCL::OpenCL)
  find_package(OpenCL REQUIRED)
endif()
if(NOT TARGET OpenCL::HeadersCpp)
  find_package(OpenCLHeaders CONFIG QUIET)
  find_package(OpenCLHeadersCpp CONFIG QUIET)
endif()

if(NOT TARGET std::mdspan)
  find_package(mdspan CONFIG QUIET)
endif()
if(NOT TARGET std::mdspan)
  FetchContent_Declare(mdspan GIT_REPOSITORY https://github.com/kokkos/mdspan.git
                              GIT_TAG mdspan-0.6.0 GIT_SHALLOW TRUE)
  FetchContent_MakeAvailable(mdspan)
endif()
