# The target clespan::clij: the upstream CLIJ kernel collection, embedded as it is.
include(FetchContent)

option(CLESPAN_WITH_CLIJ "Embed the CLIJ kernel collection as clespan::clij" ${PROJECT_IS_TOP_LEVEL})
set(CLESPAN_CLIJ_DIR "" CACHE PATH "A copy of clij-opencl-kernels: its kernels/ and licence file")
set(CLESPAN_CLIJ_REPOSITORY "https://github.com/clEsperanto/clij-opencl-kernels.git"
    CACHE STRING "Where the CLIJ kernels are fetched from, if there is no copy")
mark_as_advanced(CLESPAN_CLIJ_REPOSITORY)
if(NOT DEFINED CLESPAN_CLIJ_COMMIT)
  set(CLESPAN_CLIJ_COMMIT 9c11d9e8678d34e58418284b6ea8ec32337133f0)
endif()

# Sets `folder` to the fetched repository, or to nothing if that cannot be reached.
function(clespan_fetch_clij)
  set(folder "" PARENT_SCOPE)
  # FetchContent can only succeed or end the configuration, so the server is asked first.
  if(NOT FETCHCONTENT_SOURCE_DIR_CLIJ_OPENCL_KERNELS
     AND NOT EXISTS "${FETCHCONTENT_BASE_DIR}/clij_opencl_kernels-src/kernels")
    find_package(Git QUIET)
    if(NOT Git_FOUND OR FETCHCONTENT_FULLY_DISCONNECTED)
      return()
    endif()
    execute_process(COMMAND "${CMAKE_COMMAND}" -E env GIT_TERMINAL_PROMPT=0
                            "${GIT_EXECUTABLE}" ls-remote "${CLESPAN_CLIJ_REPOSITORY}" HEAD
                    TIMEOUT 15 RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(NOT status EQUAL 0)
      return()
    endif()
  endif()
  # SOURCE_SUBDIR names a folder without a CMakeLists.txt: only the files are wanted.
  FetchContent_Declare(clij_opencl_kernels GIT_REPOSITORY "${CLESPAN_CLIJ_REPOSITORY}"
                       GIT_TAG ${CLESPAN_CLIJ_COMMIT} SOURCE_SUBDIR kernels)
  FetchContent_MakeAvailable(clij_opencl_kernels)
  set(folder "${clij_opencl_kernels_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# Sets `folder` to the caller's copy, else to one under a prefix, else to a fetched one.
function(clespan_locate_clij)
  if(CLESPAN_CLIJ_DIR)
    get_filename_component(folder "${CLESPAN_CLIJ_DIR}" ABSOLUTE)
    if(folder MATCHES "/kernels$" AND NOT IS_DIRECTORY "${folder}/kernels")
      get_filename_component(folder "${folder}" DIRECTORY)
    endif()
  else()
    cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST environment_prefixes)
    foreach(prefix IN LISTS CMAKE_PREFIX_PATH environment_prefixes)
      get_filename_component(folder "${prefix}/share/clij-opencl-kernels" ABSOLUTE)
      if(IS_DIRECTORY "${folder}/kernels")
        set(folder "${folder}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
    clespan_fetch_clij()
  endif()
  set(folder "${folder}" PARENT_SCOPE)
endfunction()

function(clespan_add_clij)
  clespan_locate_clij()
  if(NOT folder)
    # A parent project that turned the option on is about to link the target.
    set(severity FATAL_ERROR)
    if(PROJECT_IS_TOP_LEVEL)
      set(severity WARNING)
    endif()
    message(${severity} "clespan::clij is left out: git could not reach ${CLESPAN_CLIJ_REPOSITORY}. "
                        "Set CLESPAN_CLIJ_DIR to a copy of it, or CLESPAN_WITH_CLIJ to OFF.")
    return()
  endif()

  file(GLOB licenses LIST_DIRECTORIES FALSE "${folder}/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*")
  if(NOT IS_DIRECTORY "${folder}/kernels" OR NOT licenses)
    message(FATAL_ERROR "${folder} is not a copy of clij-opencl-kernels, which has a folder "
                        "kernels/ and, beside it, the licence file that is installed with them")
  endif()
  list(GET licenses 0 license)

  add_library(clespan_clij INTERFACE)
  add_library(clespan::clij ALIAS clespan_clij)
  target_link_libraries(clespan_clij INTERFACE clespan::clespan)
  clespan_embed_kernels(clespan_clij NAMESPACE clespan::clij DIRECTORY "${folder}/kernels")
  set_target_properties(clespan_clij PROPERTIES CLESPAN_CLIJ_LICENSE "${license}")
  message(STATUS "clespan::clij embeds ${folder}/kernels")
endfunction()

if(CLESPAN_WITH_CLIJ)
  clespan_add_clij()
endif()
