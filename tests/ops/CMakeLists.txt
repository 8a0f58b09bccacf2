# The second run of each program tests the GPU's kernels on a machine with only a CPU.
foreach(name pointwise expressions named_pointwise reduce projection threshold matrix layout
             transform filter label label_edit label_maps measure stencils launches specialised
             morphology distance growth flood neighbors frames objects linear elements features
             restoration registration structure every_kernel)
  clespan_add_test(${name})
  clespan_add_test_run(ops/${name}:gpu_kernels test_ops_${name} ENVIRONMENT CLESPAN_KERNELS=gpu
                       LABELS no_sanitizer)
endforeach()
# A CPU takes minutes to compile these; every_kernel and the case rows stand in for them.
foreach(name pointwise expressions named_pointwise projection threshold transform filter stencils morphology
             distance growth flood objects linear elements features restoration registration structure)
  set_property(TEST ops/${name}:gpu_kernels APPEND PROPERTY LABELS full_only)
endforeach()
clespan_add_test(large)
if(TARGET clespan_test_vkfft)
  clespan_add_test(frequency clespan_test_vkfft)
endif()
# PoCL imitates a device that flushes denormals. Those programs must not reach the others' cache.
clespan_add_test_run(ops/reduce:flushed test_ops_reduce ARGUMENTS [denormals] LABELS no_sanitizer
                     ENVIRONMENT POCL_EXTRA_BUILD_FLAGS=-cl-denorms-are-zero
                                 "CLESPAN_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/flushed")
if(formats_complete AND clespan_oracle_python)
  add_executable(measure_tool measure_tool.cpp)
  target_link_libraries(measure_tool PRIVATE clespan_development clespan::io nlohmann_json::nlohmann_json)
  add_test(NAME ops/properties COMMAND "${clespan_oracle_python}" -B
                                       "${CMAKE_CURRENT_SOURCE_DIR}/properties.py" $<TARGET_FILE:measure_tool>)
  set_tests_properties(ops/properties PROPERTIES SKIP_REGULAR_EXPRESSION ModuleNotFoundError
                                                 LABELS no_sanitizer)
endif()
