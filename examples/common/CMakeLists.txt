# What the programs that take a user's image have in common. Their previews are PNG files.
find_package(CLI11 2 CONFIG QUIET)
get_target_property(formats clespan_io CLESPAN_FORMATS)
if(NOT CLI11_FOUND OR NOT PNG IN_LIST formats)
  message(STATUS "clespan: the examples that take an image are left out; they need CLI11 and libpng")
  return()
endif()

add_library(example_common STATIC batch.cpp folders.cpp input.cpp outputs.cpp preview.cpp tiles.cpp)
target_include_directories(example_common PUBLIC ..)
target_link_libraries(example_common PUBLIC clespan_development clespan::io CLI11::CLI11)
