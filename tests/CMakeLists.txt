add_compile_options(${clespan_light_optimization})

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
# ./run installs the Python packages that the tests compare with into an environment of its own.
find_program(clespan_oracle_python python3 HINTS "${PROJECT_SOURCE_DIR}/.deps/tools/python/bin" NO_CACHE)
find_package(Catch2 3 CONFIG QUIET)
if(NOT Catch2_FOUND)
  FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git
                              GIT_TAG v3.5.4 GIT_SHALLOW TRUE)
  FetchContent_MakeAvailable(Catch2)
endif()

add_library(clespan_test_support STATIC support/main.cpp)
target_include_directories(clespan_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(clespan_test_support PUBLIC clespan_development Catch2::Catch2)

# VkFFT takes most of a minute to optimise, and is not ours to sanitize.
if(TARGET clespan::fft)
  add_library(clespan_test_vkfft STATIC EXCLUDE_FROM_ALL support/vkfft.cxx)
  target_link_libraries(clespan_test_vkfft PUBLIC clespan_development clespan::fft)
  if(NOT MSVC)
    target_compile_options(clespan_test_vkfft PRIVATE -O0 -fno-sanitize=all)
  endif()
else()
  message(STATUS "VkFFT was not found, so its tests are left out")
endif()

get_target_property(formats clespan_io CLESPAN_FORMATS)
string(COMPARE EQUAL "${formats}" "TIFF;ZARR;ZLIB;BZIP2;PNG;DICOM" formats_complete)
if(NOT formats_complete)
  message(STATUS "Only some formats were found, so the tests of all are left out: ${formats}")
endif()

add_executable(print_device print_device.cpp)
target_link_libraries(print_device PRIVATE clespan_development)

# The programs of the tests labelled `threads`: all that the thread sanitizer has to build.
add_custom_target(threaded_tests)
function(clespan_note_threaded_test name target)
  get_test_property(${name} LABELS labels)
  if("threads" IN_LIST labels)
    add_dependencies(threaded_tests ${target})
  endif()
endfunction()

# Registers one run of a test program. Catch2 exits with 4 when every case was skipped.
function(clespan_add_test_run name target)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ENVIRONMENT;LABELS;ARGUMENTS")
  add_test(NAME ${name} COMMAND ${target} ${arg_ARGUMENTS})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 4 ENVIRONMENT "${arg_ENVIRONMENT}"
                                          LABELS "${arg_LABELS}")
  # Deferred, because the calling folder may set labels later.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL clespan_note_threaded_test ${name} ${target})")
endfunction()

# Makes the program test_<folder>_<name> from <name>.cpp in the calling folder, and runs it.
function(clespan_add_test name)
  get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  add_executable(test_${folder}_${name} ${name}.cpp)
  target_link_libraries(test_${folder}_${name} PRIVATE clespan_test_support ${ARGN})
  clespan_add_test_run(${folder}/${name} test_${folder}_${name})
endfunction()

# Open MPI's settings for tests: on this machine alone, as any user, with more ranks than cores.
# It keeps memory until the process ends, which is no leak of ours.
set(clespan_mpi_test_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
    OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    LSAN_OPTIONS=detect_leaks=0)

# Runs <name>.py of the calling folder on the source tree, where there is a Python.
function(clespan_add_python_test name)
  get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  add_test(NAME ${folder}/${name} COMMAND "${Python3_EXECUTABLE}"
                                          "${CMAKE_CURRENT_SOURCE_DIR}/${name}.py")
  set_tests_properties(${folder}/${name} PROPERTIES LABELS no_sanitizer
                                                    DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  get_filename_component(folder "${folder}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
