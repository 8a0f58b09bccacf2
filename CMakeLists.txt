cmake_minimum_required(VERSION 3.21)
project(clespan VERSION 0.1.0 DESCRIPTION "GPU image processing for C++20 on OpenCL" LANGUAGES CXX)

option(CLESPAN_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CLESPAN_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(CLESPAN_BUILD_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/dependencies.cmake)
include(cmake/embed_kernels.cmake)

add_library(clespan INTERFACE)
add_library(clespan::clespan ALIAS clespan)
target_compile_features(clespan INTERFACE cxx_std_20)
target_include_directories(clespan INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(clespan INTERFACE OpenCL::OpenCL std::mdspan Threads::Threads
                                        $<TARGET_NAME_IF_EXISTS:OpenCL::HeadersCpp>)
clespan_embed_kernels(clespan NAMESPACE clespan::detail::kernels PREFIX clespan/kernels
                              DIRECTORY kernels)

if(CLESPAN_BUILD_TESTS OR CLESPAN_BUILD_EXAMPLES OR CLESPAN_BUILD_BENCHMARKS)
  enable_testing()
  include(cmake/development.cmake)
endif()
if(CLESPAN_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CLESPAN_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(CLESPAN_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
