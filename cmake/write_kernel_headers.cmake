# The script behind clespan_embed_kernels: cmake -DFOLDER= -DNAMESPACE= -DOUTPUT= -P this file
cmake_minimum_required(VERSION 3.21)

set(piece_limit 16000)  # MSVC refuses a literal over 16,380 bytes
set(delimiter "clespan_cl")
string(ASCII 9 tab)

# Sets `pieces` to the file's text as raw literals, and `hash` to 64 bits of its SHA-256.
function(quote_file path)
  file(READ "${path}" text)
  string(REPLACE "\r\n" "\n" text "${text}")
  string(REPLACE "\r" "\n" text "${text}")
  if(text MATCHES "[^ -~\n${tab}]")
    message(FATAL_ERROR "${path} holds a character that is not printable ASCII")
  endif()
  if(text MATCHES "\\)${delimiter}\"")
    message(FATAL_ERROR "${path} holds )${delimiter}\", which would end its string literal")
  endif()
  if(NOT text MATCHES "\n$")
    string(APPEND text "\n")
  endif()
  string(SHA256 digest "${text}")
  string(SUBSTRING "${digest}" 0 16 digest)

  set(literals "")
  while(NOT text STREQUAL "")
    string(SUBSTRING "${text}" 0 ${piece_limit} piece)
    string(FIND "${piece}" "\n" last_line_end REVERSE)
    if(last_line_end GREATER_EQUAL 0)
      math(EXPR length "${last_line_end} + 1")
    else()
      set(length ${piece_limit})
    endif()
    string(SUBSTRING "${text}" 0 ${length} piece)
    string(SUBSTRING "${text}" ${length} -1 text)
    string(APPEND literals "    {R\"${delimiter}(${piece})${delimiter}\", ${length}},\n")
  endwhile()
  set(pieces "${literals}" PARENT_SCOPE)
  set(hash "0x${digest}U" PARENT_SCOPE)
endfunction()

# Leaves an unchanged header alone, so that only the users of an edited kernel are rebuilt.
function(write_header name includes body)
  set(path "${OUTPUT}/${name}.hpp")
  file(WRITE "${path}.new"
       "// Generated from OpenCL C files; edit those.\n// NOLINTBEGIN\n#pragma once\n\n"
       "#include <clespan/launch/registry.hpp>\n${includes}\n"
       "namespace ${NAMESPACE} {\n\n${body}}  // namespace ${NAMESPACE}\n// NOLINTEND\n")
  file(COPY_FILE "${path}.new" "${path}" ONLY_IF_DIFFERENT)
  file(REMOVE "${path}.new")
endfunction()

file(GLOB_RECURSE files RELATIVE "${FOLDER}" "${FOLDER}/*.cl")
set(families "")
set(names "")
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME_WLE)
  if(NOT name MATCHES "^[A-Za-z0-9_. +-]+$")
    message(FATAL_ERROR "${FOLDER}/${file}: a kernel file's name may only hold letters, digits, "
                        "spaces and _.+-")
  endif()
  string(MAKE_C_IDENTIFIER "${name}" identifier)
  if(DEFINED file_of_${identifier})
    message(FATAL_ERROR "${file} and ${file_of_${identifier}} in ${FOLDER} have the same name")
  endif()
  set(file_of_${identifier} "${file}")
  list(APPEND names "${name}")

  set(family registry)
  if(file MATCHES "^([^/]+)/")
    string(MAKE_C_IDENTIFIER "${CMAKE_MATCH_1}" family)
  endif()
  list(APPEND families ${family})
  quote_file("${FOLDER}/${file}")
  string(APPEND body_of_${family}
         "inline constexpr std::string_view ${identifier}_pieces[] = {\n${pieces}};\n"
         "inline constexpr ::clespan::kernel_source ${identifier}_cl{\n"
         "    \"${name}\", ${identifier}_pieces, ${hash}};\n\n")
endforeach()

list(REMOVE_DUPLICATES families)
list(REMOVE_ITEM families registry)
set(includes "")
foreach(family IN LISTS families)
  write_header(${family} "" "${body_of_${family}}")
  string(APPEND includes "#include \"${family}.hpp\"\n")
endforeach()

list(SORT names)
list(LENGTH names count)
set(table "inline constexpr ::clespan::kernel_registry<${count}> registry{{\n")
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER "${name}" identifier)
  string(APPEND table "    &${identifier}_cl,\n")
endforeach()
write_header(registry "${includes}" "${body_of_registry}${table}}};\n\n")
