find_package(benchmark CONFIG REQUIRED)

add_executable(clespan_bench main.cpp)
target_link_libraries(clespan_bench PRIVATE clespan_development benchmark::benchmark)

add_executable(clespan_bench_sweep sweep.cpp)
target_link_libraries(clespan_bench_sweep PRIVATE clespan_development)

add_executable(clespan_bench_tiles tiles.cpp)
target_link_libraries(clespan_bench_tiles PRIVATE clespan_development)

add_executable(clespan_bench_files files.cpp)
target_link_libraries(clespan_bench_files PRIVATE clespan_development clespan::io)

if(TARGET clespan::mpi)
  add_executable(clespan_bench_whole whole.cpp)
  target_link_libraries(clespan_bench_whole PRIVATE clespan_development clespan::io clespan::mpi)
endif()

add_executable(clespan_bench_startup startup.cpp)
target_link_libraries(clespan_bench_startup PRIVATE clespan_development)

# clespan's half of catalogue/compare.py. Only built on request.
include(../tests/cases/rows.cmake)
if(TARGET clespan::fft)
  add_library(clespan_bench_vkfft STATIC EXCLUDE_FROM_ALL ../tests/support/vkfft.cxx)
  target_link_libraries(clespan_bench_vkfft PUBLIC clespan_development clespan::fft)
  clespan_add_rows(clespan_bench_rows clespan_bench_vkfft)
  target_link_libraries(clespan_bench PRIVATE clespan_bench_vkfft)
  target_compile_definitions(clespan_bench PRIVATE BENCH_WITH_FFT)
else()
  clespan_add_rows(clespan_bench_rows)
endif()
# clang-tidy would read the rows a second time.
set_target_properties(clespan_bench_rows PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_executable(clespan_bench_catalogue EXCLUDE_FROM_ALL catalogue/main.cpp)
target_link_libraries(clespan_bench_catalogue PRIVATE clespan_bench_rows)
