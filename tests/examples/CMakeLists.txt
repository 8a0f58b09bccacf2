if(TARGET count_objects)
  add_test(NAME examples/count_objects
           COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/count_objects.py"
                   $<TARGET_FILE:count_objects>)
  set_tests_properties(examples/count_objects PROPERTIES
                       DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>)
endif()

function(add_test_on_ranks program cases)
  if(NOT TARGET ${program}_mpi OR NOT MPIEXEC_EXECUTABLE)
    return()
  endif()
  add_test(NAME examples/${program}_mpi
           COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${program}.py"
                   $<TARGET_FILE:${program}> ${cases})
  set(programs "MPIEXEC=${MPIEXEC_EXECUTABLE}" MPI_PROGRAM=$<TARGET_FILE:${program}_mpi>)
  set_tests_properties(examples/${program}_mpi PROPERTIES
                       ENVIRONMENT "${clespan_mpi_test_environment};${programs}" TIMEOUT 600
                       RESOURCE_LOCK mpi DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>)
endfunction()

add_test_on_ranks(count_objects OnRanks)
add_test_on_ranks(split_nuclei InTiles.test_on_ranks)

if(TARGET split_nuclei)
  add_test(NAME examples/split_nuclei
           COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/split_nuclei.py"
                   $<TARGET_FILE:split_nuclei>)
  set_tests_properties(examples/split_nuclei PROPERTIES DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>)
endif()

if(TARGET split_nuclei AND clespan_oracle_python)
  add_test(NAME examples/nuclei_score
           COMMAND "${clespan_oracle_python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/nuclei_score.py"
                   $<TARGET_FILE:split_nuclei>)
  set_tests_properties(examples/nuclei_score PROPERTIES LABELS no_sanitizer
                       SKIP_REGULAR_EXPRESSION "ModuleNotFoundError;no annotated nuclei")
endif()

if(TARGET convert_image AND formats_complete AND clespan_oracle_python)
  add_test(NAME examples/formats
           COMMAND "${clespan_oracle_python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/formats.py"
                   $<TARGET_FILE_DIR:convert_image>)
  set_tests_properties(examples/formats PROPERTIES SKIP_REGULAR_EXPRESSION ModuleNotFoundError
                                                   LABELS no_sanitizer)
endif()
