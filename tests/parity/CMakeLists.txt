# clespan's half of `./run parity`. Only built on request.
file(GLOB families CONFIGURE_DEPENDS cases/*.cpp)
if(NOT TARGET clespan_test_vkfft)
  list(FILTER families EXCLUDE REGEX "/frequency\\.cpp$")
endif()
add_executable(clespan_parity EXCLUDE_FROM_ALL main.cpp ${families})
target_include_directories(clespan_parity PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(clespan_parity PRIVATE clespan_development
                                             $<TARGET_NAME_IF_EXISTS:clespan_test_vkfft>)
