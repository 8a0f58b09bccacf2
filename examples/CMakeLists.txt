set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# A single-file example checks its own result, so it is also a test. Exit code 4 means skipped.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE clespan_development)
  target_compile_options(${name} PRIVATE ${clespan_light_optimization})
  add_test(NAME examples/${name} COMMAND ${name})
  set_tests_properties(examples/${name} PROPERTIES SKIP_RETURN_CODE 4 LABELS example)
endforeach()

# A folder's program takes the folder's name in build/examples, so its objects go elsewhere.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  get_filename_component(folder "${folder}" DIRECTORY)
  get_filename_component(name "${folder}" NAME)
  add_subdirectory("${folder}" "${name}.dir")
endforeach()
