clespan_add_test(arrays)
clespan_add_test(transfers)
# A GPU stages dense transfers too.
clespan_add_test_run(array/transfers-as-gpu test_array_transfers ENVIRONMENT CLESPAN_KERNELS=gpu)

if(NOT MSVC)
  set(includes "$<TARGET_PROPERTY:test_array_arrays,INCLUDE_DIRECTORIES>")
  set(compile "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only
              "-I$<JOIN:${includes},$<SEMICOLON>-I>")
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    list(APPEND compile -ferror-limit=0)
  endif()
  add_test(NAME array/must_not_compile
           COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${compile}"
                   "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile.cxx"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/expect_errors.cmake")
endif()
