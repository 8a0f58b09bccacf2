clespan_add_python_test(layers)

# Two users of clespan with different settings of OpenCL-CLHPP: as shared libraries that hide their
# symbols, and as object files in either order, since the linker keeps the first inline function. They are
# header-only, and meet the compiled mode in the program that calls them.
foreach(module throwing plain)
  add_library(${module}_objects OBJECT ${module}_module.cpp)
  target_link_libraries(${module}_objects PRIVATE clespan::clespan clespan_warnings)
  set_target_properties(${module}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()
add_library(module_cases OBJECT modules.cpp)
target_link_libraries(module_cases PRIVATE clespan_test_support)

function(add_module_test name)
  add_executable(test_headers_${name} ${ARGN} $<TARGET_OBJECTS:module_cases>)
  target_link_libraries(test_headers_${name} PRIVATE clespan_test_support)
  clespan_add_test_run(headers/${name} test_headers_${name}
                       ENVIRONMENT "POCL_DEVICES=pthread pthread")
endfunction()

add_module_test(throwing_first $<TARGET_OBJECTS:throwing_objects> $<TARGET_OBJECTS:plain_objects>)
add_module_test(plain_first $<TARGET_OBJECTS:plain_objects> $<TARGET_OBJECTS:throwing_objects>)

if(NOT WIN32)  # where each DLL has inline variables of its own
  add_module_test(shared_libraries)
  foreach(module throwing plain)
    add_library(${module}_module SHARED $<TARGET_OBJECTS:${module}_objects>)
    target_link_libraries(${module}_module PRIVATE clespan::clespan)
    target_link_libraries(test_headers_shared_libraries PRIVATE ${module}_module)
  endforeach()
endif()
