# Sets clespan_dependencies to the targets that the library needs. A parent project's own targets
# are used where they exist. clespan-config.cmake.in does the same for an installed copy.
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
  # Only its headers: its own CMakeLists.txt would add to the parent's options and installation.
  FetchContent_Declare(mdspan GIT_REPOSITORY https://github.com/kokkos/mdspan.git
                              GIT_TAG mdspan-0.6.0 GIT_SHALLOW TRUE SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(mdspan)
  set(clespan_fetched_mdspan TRUE)
endif()
if(NOT TARGET std::mdspan)
  add_library(std::mdspan INTERFACE IMPORTED)
  target_include_directories(std::mdspan INTERFACE "${mdspan_SOURCE_DIR}/include")
endif()

set(clespan_dependencies OpenCL::OpenCL std::mdspan Threads::Threads)
if(TARGET OpenCL::HeadersCpp)
  list(APPEND clespan_dependencies OpenCL::HeadersCpp)
endif()
