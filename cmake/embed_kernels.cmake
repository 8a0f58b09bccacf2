include_guard(GLOBAL)

# clespan_embed_kernels(<target> NAMESPACE <name> DIRECTORY <folder> [PREFIX <include prefix>])
#
# Turns every .cl file under <folder> into a constexpr clespan::kernel_source, whenever it changes,
# and lets <target> and its users include the results:
#
#   <PREFIX/registry.hpp>    NAMESPACE::registry["file name"], for all the files
#   <PREFIX/SUBFOLDER.hpp>   NAMESPACE::file_name_cl, for those of one subfolder
#
# PREFIX defaults to NAMESPACE with "::" replaced by "/". The headers lie under the folder that the
# target's property CLESPAN_KERNEL_INCLUDE_DIR names.
function(clespan_embed_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;DIRECTORY;PREFIX" "")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_DIRECTORY
     OR NOT arg_NAMESPACE MATCHES "^[A-Za-z_][A-Za-z_0-9]*(::[A-Za-z_][A-Za-z_0-9]*)*$")
    message(FATAL_ERROR "usage: clespan_embed_kernels(<target> NAMESPACE <C++ namespace> "
                        "DIRECTORY <folder> [PREFIX <include prefix>])")
  endif()
  if(NOT arg_PREFIX)
    string(REPLACE "::" "/" arg_PREFIX "${arg_NAMESPACE}")
  endif()
  get_filename_component(folder "${arg_DIRECTORY}" ABSOLUTE)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.cl")
  if(NOT files)
    message(FATAL_ERROR "clespan_embed_kernels: there is no .cl file under ${folder}")
  endif()

  string(MAKE_C_IDENTIFIER "${target}_embed_${arg_NAMESPACE}" generator)
  set(include_dir "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${generator}.stamp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_kernel_headers.cmake")
  set(generate "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DNAMESPACE=${arg_NAMESPACE}"
               "-DOUTPUT=${include_dir}/${arg_PREFIX}" -P "${script}")

  # Once now, so that editors, linters and `cmake --install` find the headers before any build.
  execute_process(COMMAND ${generate} COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB headers "${include_dir}/${arg_PREFIX}/*.hpp")
  add_custom_command(
    OUTPUT "${stamp}"
    BYPRODUCTS ${headers}
    COMMAND ${generate}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${files} "${script}"
    COMMENT "Embedding the kernels of ${arg_NAMESPACE}"
    VERBATIM)
  add_custom_target(${generator} DEPENDS "${stamp}")
  add_dependencies(${target} ${generator})

  get_target_property(kind ${target} TYPE)
  if(kind STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${include_dir}>")
  else()
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${include_dir}>")
  endif()
  set_target_properties(${target} PROPERTIES CLESPAN_KERNEL_INCLUDE_DIR "${include_dir}")
endfunction()
