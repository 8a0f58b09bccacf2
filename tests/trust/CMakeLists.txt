# The shim relies on the dynamic linker, and the tests on POSIX processes.
if(NOT UNIX)
  return()
endif()

add_library(trust_jobs SHARED jobs.cpp)
target_link_libraries(trust_jobs PUBLIC clespan_development)
add_library(trust_shim OBJECT shim.cpp)
target_link_libraries(trust_shim PUBLIC clespan_development ${CMAKE_DL_LIBS})

# The shim comes first, so that the jobs' calls reach it too.
set(shimmed trust_shim trust_jobs)
set(two_devices "POCL_DEVICES=pthread pthread")

clespan_add_test(faults ${shimmed})
target_compile_definitions(test_trust_faults PRIVATE
                           "CLESPAN_HEADERS=\"${PROJECT_SOURCE_DIR}/include/clespan\"")
clespan_add_test_run(trust/faults-as-gpu test_trust_faults ARGUMENTS [paths]
                     ENVIRONMENT CLESPAN_KERNELS=gpu)
clespan_add_test_run(trust/rounds test_trust_faults ARGUMENTS [rounds] LABELS no_sanitizer)

clespan_add_test(kernel_cache ${shimmed})
target_compile_definitions(test_trust_kernel_cache PRIVATE
                           "CLESPAN_THIS_PROGRAM=\"$<TARGET_FILE:test_trust_kernel_cache>\"")

clespan_add_test(portability ${shimmed})
# Few machines have a decimal-comma locale installed, but many have its source.
find_program(CLESPAN_LOCALEDEF localedef)
if(CLESPAN_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT de_DE.UTF-8/LC_NUMERIC VERBATIM
                     COMMAND "${CLESPAN_LOCALEDEF}" -i de_DE -f UTF-8 ./de_DE.UTF-8)
  target_sources(test_trust_portability PRIVATE de_DE.UTF-8/LC_NUMERIC)
  set_tests_properties(trust/portability PROPERTIES
                       ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")
endif()
clespan_add_test_run(trust/two-devices test_trust_portability ARGUMENTS [two-devices]
                     ENVIRONMENT "${two_devices}")
clespan_add_test_run(trust/ranking test_trust_portability ARGUMENTS [ranking]
                     ENVIRONMENT "${two_devices}")
clespan_add_test_run(trust/groups-of-one test_trust_portability ARGUMENTS [groups-of-one]
                     ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=1 CLESPAN_KERNELS=gpu)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/no-vendors")
clespan_add_test_run(trust/no-platform test_trust_portability ARGUMENTS [no-platform]
                     ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/no-vendors/"
                                 OCL_ICD_FILENAMES=)

clespan_add_test(threads trust_jobs)
# It is between its specialised forms of a kernel that PoCL gets confused.
set_tests_properties(trust/threads PROPERTIES LABELS threads ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=1)

add_executable(test_trust_exit exit.cpp)
target_link_libraries(test_trust_exit PRIVATE ${shimmed})
# With both caches off, a CPU driver is still compiling when the program ends.
clespan_add_test_run(trust/exit-while-compiling test_trust_exit ARGUMENTS return
                     ENVIRONMENT CLESPAN_CACHE_DIR=/dev/null POCL_KERNEL_CACHE=0)
clespan_add_test_run(trust/exit-called test_trust_exit ARGUMENTS exit)
clespan_add_test_run(trust/exit-after-thread test_trust_exit ARGUMENTS thread LABELS threads)
