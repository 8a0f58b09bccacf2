add_executable(test_platforms_files files.cpp)
target_link_libraries(test_platforms_files PRIVATE clespan_development)
clespan_add_test_run(platforms/files test_platforms_files ENVIRONMENT CLESPAN_TEST_LETTERS=µя)

# Only so that clang-tidy knows its flags; tests/packaging/routes.sh builds it.
if(TARGET clespan::tiff AND TARGET clespan::fft AND TARGET clespan::mpi)
  add_library(consumer_parts OBJECT EXCLUDE_FROM_ALL ../packaging/consumer/parts.cpp)
  target_link_libraries(consumer_parts PRIVATE clespan_development clespan::tiff clespan::fft clespan::mpi)
endif()
