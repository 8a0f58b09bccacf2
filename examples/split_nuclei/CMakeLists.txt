if(TARGET example_common)
  add_executable(split_nuclei main.cpp arguments.cpp scene.cpp)
  target_link_libraries(split_nuclei PRIVATE example_common)
endif()
