if(TARGET example_common)
  add_executable(convert_image main.cpp)
  target_link_libraries(convert_image PRIVATE example_common)
endif()
