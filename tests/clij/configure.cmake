# Where cmake/clij.cmake takes the collection from, tried on stand-ins in the folder WORK.
cmake_minimum_required(VERSION 3.21)

file(REMOVE_RECURSE "${WORK}")
unset(ENV{CMAKE_PREFIX_PATH})

function(make_collection folder kernel license)
  file(WRITE "${folder}/kernels/${kernel}.cl" "kernel void ${kernel}() {}\n")
  if(license)
    file(WRITE "${folder}/${license}" "terms\n")
  endif()
endfunction()

file(WRITE "${WORK}/top/CMakeLists.txt" "
  cmake_minimum_required(VERSION 3.21)
  project(top NONE)
  add_library(clespan INTERFACE)
  add_library(clespan::clespan ALIAS clespan)
  include(\"${CLESPAN}/cmake/embed_kernels.cmake\")
  include(\"${CLESPAN}/cmake/clij.cmake\")
  if(TARGET clespan::clij)
    get_target_property(license clespan_clij CLESPAN_CLIJ_LICENSE)
    get_target_property(headers clespan_clij CLESPAN_KERNEL_INCLUDE_DIR)
    file(STRINGS \"\${headers}/clespan/clij/registry.hpp\" entries REGEX &)
    message(\"embedded: \${entries} \${license}\")
  else()
    message(\"no target\")
  endif()")
file(WRITE "${WORK}/parent/CMakeLists.txt" "
  cmake_minimum_required(VERSION 3.21)
  project(parent NONE)
  add_subdirectory(../top top)")

# The repository is one that does not exist, unless the arguments name another.
function(expect name project expected_status pattern)
  execute_process(COMMAND "${CMAKE_COMMAND}" -S "${WORK}/${project}" -B "${WORK}/build/${name}"
                          -G "${GENERATOR}" "-DCLESPAN_CLIJ_REPOSITORY=${WORK}/nowhere" ${ARGN}
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  string(REGEX REPLACE "[ \n]+" " " output "${output}")
  if(NOT status EQUAL expected_status OR NOT output MATCHES "${pattern}")
    message(SEND_ERROR "${name}: wanted status ${expected_status} and '${pattern}', "
                       "got ${status} and: ${output}")
  endif()
endfunction()

make_collection("${WORK}/a copy" given license.txt)
make_collection("${WORK}/prefix/share/clij-opencl-kernels" prefixed LICENSE.txt)
make_collection("${WORK}/unlicensed" given "")

expect(given top 0 "&given_cl, .*/a copy/license.txt" "-DCLESPAN_CLIJ_DIR=${WORK}/a copy"
       "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
expect(inner top 0 "&given_cl, .*/license.txt" "-DCLESPAN_CLIJ_DIR=${WORK}/a copy/kernels")
expect(prefix top 0 "&prefixed_cl, .*/LICENSE.txt" "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
expect(unlicensed top 1 "licence file" "-DCLESPAN_CLIJ_DIR=${WORK}/unlicensed")
expect(misspelt top 1 "is not a copy" "-DCLESPAN_CLIJ_DIR=${WORK}/missing")
expect(offline top 0 "Warning.*left out.*CLESPAN_CLIJ_DIR.*no target")
expect(off top 0 "no target" -DCLESPAN_WITH_CLIJ=OFF "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
expect(subproject parent 0 "no target" "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
expect(subproject_on parent 0 "&prefixed_cl" -DCLESPAN_WITH_CLIJ=ON
       "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
expect(subproject_offline parent 1 "left out" -DCLESPAN_WITH_CLIJ=ON)

find_program(git git)
if(NOT git)
  message(STATUS "there is no git, so fetching is not tried")
  return()
endif()
function(run_git)
  execute_process(COMMAND "${git}" -c user.name=test -c user.email=test@example.invalid
                          -c commit.gpgsign=false ${ARGN}
                  WORKING_DIRECTORY "${WORK}/mirror" OUTPUT_VARIABLE output ERROR_QUIET
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

make_collection("${WORK}/mirror" pinned license.txt)
file(WRITE "${WORK}/mirror/CMakeLists.txt" "message(FATAL_ERROR \"only the files are wanted\")")
run_git(init)
run_git(add .)
run_git(commit -m pinned)
run_git(rev-parse HEAD)
set(fetch "-DCLESPAN_CLIJ_REPOSITORY=${WORK}/mirror" "-DCLESPAN_CLIJ_COMMIT=${output}")
run_git(mv kernels/pinned.cl kernels/later.cl)
run_git(commit -m later)
expect(fetched top 0 "&pinned_cl, .*/license.txt" ${fetch})
file(REMOVE_RECURSE "${WORK}/mirror")
expect(fetched top 0 "&pinned_cl" ${fetch})
