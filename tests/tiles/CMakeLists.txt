clespan_add_test(tiled)
# With 1 GiB of memory, the limit on one buffer is what bounds the largest tiles.
set_tests_properties(tiles/tiled PROPERTIES LABELS threads ENVIRONMENT
                     "POCL_DEVICES=pthread pthread;POCL_MEMORY_LIMIT=1")
# A GPU stages dense tiles too. These cases launch no kernel.
clespan_add_test_run(tiles/tiled:staged test_tiles_tiled ARGUMENTS [transfers] LABELS threads
                     ENVIRONMENT "POCL_DEVICES=pthread pthread" CLESPAN_KERNELS=gpu)

clespan_add_test(whole)
target_sources(test_tiles_whole PRIVATE caching.cpp halos.cpp)
set_tests_properties(tiles/whole PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")
clespan_add_test_run(tiles/whole:threads test_tiles_whole ARGUMENTS [threads] LABELS threads
                     ENVIRONMENT "POCL_DEVICES=pthread pthread")
clespan_add_test_run(tiles/whole:kinds test_tiles_whole ARGUMENTS [kinds]
                     ENVIRONMENT "POCL_DEVICES=pthread basic")

clespan_add_test(floods)
target_sources(test_tiles_floods PRIVATE answers.cpp objects.cpp scratch.cpp)
set_tests_properties(tiles/floods PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")
clespan_add_test_run(tiles/floods:threads test_tiles_floods ARGUMENTS [threads] LABELS threads
                     ENVIRONMENT "POCL_DEVICES=pthread pthread")

if(TARGET clespan::mpi AND MPIEXEC_EXECUTABLE)
  add_executable(test_tiles_ranks ranks.cpp)
  target_link_libraries(test_tiles_ranks PRIVATE clespan_test_support clespan::mpi clespan::io)
  target_compile_definitions(test_tiles_ranks PRIVATE $<${formats_complete}:WITH_ALL_FORMATS>)
  function(add_run_on_ranks name ranks)
    add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                  $<TARGET_FILE:test_tiles_ranks> ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 RESOURCE_LOCK mpi ENVIRONMENT
                         "${clespan_mpi_test_environment};POCL_DEVICES=pthread pthread")
  endfunction()
  foreach(ranks 1 2 3)
    add_run_on_ranks(tiles/ranks:${ranks} ${ranks})
  endforeach()
  foreach(level single funneled)
    add_run_on_ranks(tiles/ranks:${level} 1 ${level})
  endforeach()
  add_run_on_ranks(tiles/ranks:abort 3 throw)
  set_tests_properties(tiles/ranks:abort PROPERTIES
                       PASS_REGULAR_EXPRESSION "test_tiles_ranks: rank 1: nothing works here")
  add_run_on_ranks(tiles/ranks:status 2 return)
  set_tests_properties(tiles/ranks:status PROPERTIES PASS_REGULAR_EXPRESSION "rank 1 returned 7")
else()
  message(STATUS "MPI was not found, so its tests are left out")
endif()
