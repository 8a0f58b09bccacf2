# Builds a small project around clespan_embed_kernels in the folder WORK, and edits its kernels.
cmake_minimum_required(VERSION 3.21)

file(REMOVE_RECURSE "${WORK}")
set(kernels "${WORK}/source/my kernels")
file(WRITE "${WORK}/source/CMakeLists.txt" "
  cmake_minimum_required(VERSION 3.21)
  project(embedding CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY \"$<1:${WORK}>\")
  include(\"${CLESPAN}/cmake/embed_kernels.cmake\")
  add_executable(dump dump.cpp)
  target_include_directories(dump PUBLIC \"${CLESPAN}/include\")
  clespan_embed_kernels(dump NAMESPACE my::kernels DIRECTORY \"my kernels\")")

# The program writes each embedded file to NAME.out, and fails for a piece that MSVC would refuse.
function(write_program looked_up)
  file(WRITE "${WORK}/source/dump.cpp" "
    #include <fstream>
    #include <my/kernels/registry.hpp>
    int main() {
      for (const auto* file : my::kernels::registry) {
        std::ofstream(std::string(file->name) + \".out\", std::ios::binary) << file->text();
        for (const auto piece : file->pieces) if (piece.size() > 16000) return 1;
      }
      return my::kernels::registry[\"${looked_up}\"].pieces.empty();
    }")
endfunction()

function(expect_build pattern)
  execute_process(COMMAND "${CMAKE_COMMAND}" --build "${WORK}/build"
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  string(REGEX REPLACE "[ \n]+" " " output "${output}")
  if(pattern STREQUAL "" AND status EQUAL 0)
    execute_process(COMMAND "${WORK}/dump" WORKING_DIRECTORY "${WORK}" COMMAND_ERROR_IS_FATAL ANY)
  elseif(pattern STREQUAL "" OR status EQUAL 0 OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "wanted the error '${pattern}', got status ${status} and: ${output}")
  endif()
  # Some file systems keep whole seconds, and the next edit must be the newer.
  execute_process(COMMAND "${CMAKE_COMMAND}" -E sleep 1)
endfunction()

function(expect_text name text)
  file(READ "${WORK}/${name}.out" actual HEX)
  string(HEX "${text}" expected)
  if(NOT actual STREQUAL expected)
    message(SEND_ERROR "${name} was not embedded as it is; see ${WORK}/${name}.out")
  endif()
endfunction()

string(REPEAT "int a[2] = {1, 2}; // \"quoted\" \\ \${b} @c@ [[ ??/ ;;\n" 1500 long)
string(REPEAT "0123456789" 4000 one_line)
string(REPEAT "// 5 µm, 細胞 a1\n" 900 accented)
set(awkward "// )clespan_cl\" \\ \n#define A \\\n  1\n")
file(WRITE "${kernels}/long.cl" "${long}")
file(WRITE "${kernels}/one line.cl" "${one_line}")
file(WRITE "${kernels}/2d-filters/accented.cl" "${accented}")
file(WRITE "${kernels}/awkward.cl" "${awkward}")
file(WRITE "${kernels}/windows.cl" "first\r\n\r\nthird\r\n")
file(WRITE "${kernels}/empty.cl" "")
write_program(long)
execute_process(COMMAND "${CMAKE_COMMAND}" -S "${WORK}/source" -B "${WORK}/build" -G "${GENERATOR}"
                        "-DCMAKE_CXX_COMPILER=${COMPILER}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
expect_build("")
expect_text(long "${long}")
expect_text("one line" "${one_line}\n")
expect_text(accented "${accented}")
expect_text(awkward "${awkward}")
expect_text(windows "first\n\nthird\n")
expect_text(empty "\n")

file(WRITE "${kernels}/long.cl" "edited\n")
expect_build("")
expect_text(long "edited\n")

file(WRITE "${kernels}/added.cl" "added\n")
file(REMOVE_RECURSE "${kernels}/2d-filters" "${WORK}/accented.out")
expect_build("")
expect_text(added "added\n")
file(GLOB_RECURSE leftovers "${WORK}/accented.out" "${WORK}/build/*2d_filters.hpp")
if(leftovers)
  message(SEND_ERROR "a removed folder left ${leftovers}")
endif()

write_program(lnog)
expect_build("this_registry_has_no_kernel_file_of_that_name")

write_program(long)
file(WRITE "${kernels}/more/long.cl" "again\n")
expect_build("have the same name")
