include("${PROJECT_SOURCE_DIR}/cmake/find_interop.cmake")

function(add_interop_example name package)
  if(TARGET ${package})
    add_executable(interop_${name} ${name}.cpp)
    target_link_libraries(interop_${name} PRIVATE clespan_development ${package})
    add_test(NAME examples/interop_${name} COMMAND interop_${name})
    set_tests_properties(examples/interop_${name} PROPERTIES LABELS example)
  endif()
endfunction()

add_interop_example(opencv clespan_opencv)
add_interop_example(dlpack dlpack::dlpack)
