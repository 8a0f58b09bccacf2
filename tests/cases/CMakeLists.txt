include(rows.cmake)
if(TARGET clespan_test_vkfft)
  clespan_add_rows(clespan_test_rows clespan_test_vkfft)
else()
  clespan_add_rows(clespan_test_rows)
endif()

add_executable(test_cases checks/values.cpp checks/meaning.cpp checks/tiled.cpp)
target_link_libraries(test_cases PRIVATE clespan_test_support clespan_test_rows)
foreach(family IN LISTS families)
  clespan_add_test_run(cases/${family} test_cases ENVIRONMENT CLESPAN_ROWS=^${family}/)
endforeach()
# A GPU's kernels on a machine with only a CPU: one row in 16, unless the run is --full.
clespan_add_test_run(cases/gpu_kernels test_cases ARGUMENTS [reference]
                     ENVIRONMENT CLESPAN_KERNELS=gpu LABELS no_sanitizer)

add_executable(clespan_check checks/report.cpp)
target_link_libraries(clespan_check PRIVATE clespan_test_rows)
add_test(NAME cases/report COMMAND clespan_check)
set_tests_properties(cases/report PROPERTIES ENVIRONMENT CLESPAN_ROWS=^matrix/ LABELS no_sanitizer
                     PASS_REGULAR_EXPRESSION "driver: .*: ok.* passed; failed: none")

if(Python3_FOUND)
  add_test(NAME cases/complete COMMAND "${Python3_EXECUTABLE}"
           "${CMAKE_CURRENT_SOURCE_DIR}/checks/complete.py" $<TARGET_FILE:clespan_parity>)
  set_tests_properties(cases/complete PROPERTIES LABELS no_sanitizer)
endif()
