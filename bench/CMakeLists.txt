find_package(benchmark CONFIG REQUIRED)

add_executable(clespan_bench main.cpp)
target_link_libraries(clespan_bench PRIVATE clespan_development benchmark::benchmark)

# Its raw files need POSIX.
if(UNIX)
  add_executable(clespan_bench_tiles tiles.cpp)
  target_link_libraries(clespan_bench_tiles PRIVATE clespan_development)
endif()

add_executable(clespan_bench_startup startup.cpp)
target_link_libraries(clespan_bench_startup PRIVATE clespan_development)

# clespan's half of catalogue/compare.py. Only built on request.
if(TARGET clespan::fft)
  add_executable(clespan_bench_catalogue EXCLUDE_FROM_ALL catalogue/main.cpp
                                                          ../tests/support/vkfft.cxx)
  target_link_libraries(clespan_bench_catalogue PRIVATE clespan_development clespan::fft)
endif()
