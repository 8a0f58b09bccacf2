if(TARGET example_common)
  add_executable(count_objects main.cpp arguments.cpp nuclei.cpp)
  target_link_libraries(count_objects PRIVATE example_common)
endif()
