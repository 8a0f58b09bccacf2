# Settings for clespan's own programs: tests, examples and benchmarks.
option(CLESPAN_WARNINGS_AS_ERRORS "Fail the build of clespan's own programs on a warning" OFF)

# For programs that take longer to compile than to run.
if(NOT MSVC)
  set(clespan_light_optimization $<$<CONFIG:Release>:-O1>)
endif()

add_library(clespan_development INTERFACE)
target_link_libraries(clespan_development INTERFACE clespan_warnings clespan::compiled)

add_library(clespan_warnings INTERFACE)
target_link_libraries(clespan_compiled PRIVATE clespan_warnings)
target_link_libraries(clespan_io PRIVATE clespan_development)
if(MSVC)
  target_compile_options(clespan_warnings INTERFACE
                         /W4 $<$<BOOL:${CLESPAN_WARNINGS_AS_ERRORS}>:/WX>)
else()
  target_compile_options(clespan_warnings INTERFACE -Wall -Wextra -Wpedantic -Wconversion
                         $<$<BOOL:${CLESPAN_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
