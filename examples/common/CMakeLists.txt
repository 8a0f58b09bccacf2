# What the programs that analyse a user's image have in common.
find_package(PNG 1.6 QUIET)
find_package(CLI11 2 CONFIG QUIET)

set(missing ${clespan_tiff_missing})
foreach(package PNG CLI11)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()
if(missing)
  list(JOIN missing ", " missing)
  message(STATUS "clespan: the examples that analyse a TIFF file are left out; not found: ${missing}")
  return()
endif()

add_library(example_common STATIC input.cpp outputs.cpp preview.cpp)
target_include_directories(example_common PUBLIC ..)
target_link_libraries(example_common PUBLIC clespan_development clespan::tiff CLI11::CLI11
                                     PRIVATE PNG::PNG)
