# Defines clespan::io, the target for <clespan/io/image.hpp>, with each format whose packages are
# found. Like clespan::compiled, the user's own build makes it, and only if something links it.
# An installed copy includes this file too.

# Sets OUT to the first of the package's TARGETS. Debian ships some libraries without a package
# file, and those are found by their HEADER and LIBRARIES.
function(clespan_find_codec out)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "PACKAGES;TARGETS;LIBRARIES;FOLDERS")
  foreach(package IN LISTS arg_PACKAGES)
    find_package(${package} CONFIG QUIET)
  endforeach()
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET ${target})
      set(${out} ${target} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${out} clespan::${out} PARENT_SCOPE)
  find_path(CLESPAN_${out}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_FOLDERS})
  foreach(name IN LISTS arg_LIBRARIES)
    find_library(CLESPAN_${name}_LIBRARY ${name})
    list(APPEND libraries "${CLESPAN_${name}_LIBRARY}")
  endforeach()
  if(CLESPAN_${out}_INCLUDE_DIR AND NOT libraries MATCHES -NOTFOUND AND NOT TARGET clespan::${out})
    add_library(clespan::${out} INTERFACE IMPORTED GLOBAL)
    target_include_directories(clespan::${out} INTERFACE "${CLESPAN_${out}_INCLUDE_DIR}")
    target_link_libraries(clespan::${out} INTERFACE ${libraries})
  endif()
endfunction()

# Builds a format in if all the targets that it needs exist, and the user has not left it out.
function(clespan_add_format format)
  if(format IN_LIST CLESPAN_IO_WITHOUT)
    return()
  endif()
  foreach(target IN LISTS ARGN)
    if(NOT TARGET ${target})
      return()
    endif()
  endforeach()
  target_link_libraries(clespan_io PRIVATE ${ARGN})
  target_compile_definitions(clespan_io PRIVATE CLESPAN_IO_${format})
  set_property(TARGET clespan_io APPEND PROPERTY CLESPAN_FORMATS ${format})
endfunction()

function(clespan_add_io include_dir)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(TARGET clespan::io OR NOT CXX IN_LIST languages)
    return()
  endif()
  add_library(clespan_io STATIC EXCLUDE_FROM_ALL "${include_dir}/clespan/io/compiled.cpp")
  add_library(clespan::io ALIAS clespan_io)
  target_link_libraries(clespan_io PUBLIC clespan::clespan)
  target_compile_definitions(clespan_io PUBLIC CLESPAN_IO_COMPILED)
  set_target_properties(clespan_io PROPERTIES POSITION_INDEPENDENT_CODE ON)

  foreach(package ZLIB BZip2 PNG)
    find_package(${package} QUIET)
  endforeach()
  clespan_find_codec(deflate PACKAGES libdeflate HEADER libdeflate.h LIBRARIES deflate
                     TARGETS libdeflate::libdeflate_shared libdeflate::libdeflate_static)
  clespan_find_codec(zstd PACKAGES zstd HEADER zstd.h LIBRARIES zstd
                     TARGETS zstd::libzstd_shared zstd::libzstd_static)
  clespan_find_codec(blosc PACKAGES blosc c-blosc HEADER blosc.h LIBRARIES blosc
                     TARGETS blosc_shared blosc_static c-blosc::c-blosc)
  # Debian's package file for GDCM names programs and bindings that its -dev package lacks.
  if(VCPKG_TOOLCHAIN OR EXISTS "${CMAKE_BINARY_DIR}/GDCMConfig.cmake" OR GDCM_DIR)
    set(gdcm_package GDCM)
  endif()
  clespan_find_codec(gdcm PACKAGES ${gdcm_package} TARGETS gdcmMSFF GDCM::gdcmMSFF
                     HEADER gdcmImageReader.h FOLDERS gdcm-3.2 gdcm-3.0
                     LIBRARIES gdcmMSFF gdcmDSED gdcmDICT gdcmCommon)

  clespan_add_format(TIFF ${clespan_tiff_dependencies})
  clespan_add_format(ZARR ${blosc} ${zstd} ${deflate} nlohmann_json::nlohmann_json)
  clespan_add_format(ZLIB ZLIB::ZLIB)
  clespan_add_format(BZIP2 ZLIB::ZLIB BZip2::BZip2)
  clespan_add_format(PNG PNG::PNG ZLIB::ZLIB)
  clespan_add_format(DICOM ${gdcm})
endfunction()
