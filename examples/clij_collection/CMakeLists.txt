if(TARGET clespan::clij)
  add_executable(clij_collection main.cpp)
  target_link_libraries(clij_collection PRIVATE clespan_development clespan::clij)

  add_test(NAME examples/clij_collection COMMAND clij_collection)
  set_tests_properties(examples/clij_collection PROPERTIES LABELS example)
endif()
