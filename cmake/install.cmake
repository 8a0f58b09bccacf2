# `cmake --install` and the CPack archive. Either may be moved afterwards.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_dir "${CMAKE_INSTALL_DATADIR}/clespan")
set(license_dir "${CMAKE_INSTALL_DATADIR}/licenses/clespan")
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME clespan)

function(clespan_install_target target)
  install(TARGETS ${target} EXPORT clespan-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  get_target_property(generated ${target} CLESPAN_KERNEL_INCLUDE_DIR)
  install(DIRECTORY "${generated}/" TYPE INCLUDE)
endfunction()

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${license_dir}")
clespan_install_target(clespan)
if(TARGET clespan_clij)
  set_target_properties(clespan_clij PROPERTIES EXPORT_NAME clij)
  clespan_install_target(clespan_clij)
  get_target_property(clij_license clespan_clij CLESPAN_CLIJ_LICENSE)
  install(FILES "${clij_license}" DESTINATION "${license_dir}" RENAME LICENSE.clij-opencl-kernels)
endif()

configure_package_config_file(cmake/clespan-config.cmake.in clespan-config.cmake
                              INSTALL_DESTINATION "${config_dir}"
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_SET_AND_CHECK_MACRO)
# What is public stays, so a later release serves wherever an earlier one was asked for.
write_basic_package_version_file(clespan-config-version.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(EXPORT clespan-targets NAMESPACE clespan:: DESTINATION "${config_dir}")
install(FILES "${PROJECT_BINARY_DIR}/clespan-config.cmake"
              "${PROJECT_BINARY_DIR}/clespan-config-version.cmake"
              cmake/embed_kernels.cmake cmake/write_kernel_headers.cmake
              cmake/compiled.cmake cmake/fft.cmake cmake/io.cmake cmake/mpi.cmake cmake/tiff.cmake
        DESTINATION "${config_dir}")

# mdspan goes into the archive, and into an installation that would not find it otherwise.
get_target_property(mdspan_hints std::mdspan INTERFACE_INCLUDE_DIRECTORIES)
find_path(CLESPAN_MDSPAN_INCLUDE_DIR experimental/mdspan PATHS ${mdspan_hints}
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_file(CLESPAN_MDSPAN_LICENSE NAMES share/licenses/mdspan/LICENSE share/mdspan/copyright LICENSE
          PATHS "${CLESPAN_MDSPAN_INCLUDE_DIR}/.." NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          DOC "mdspan's licence, which a package that bundles mdspan must hold")
set(bundle COMPONENT mdspan)
if(NOT clespan_fetched_mdspan)
  list(APPEND bundle EXCLUDE_FROM_ALL)
endif()
if(CLESPAN_MDSPAN_INCLUDE_DIR AND CLESPAN_MDSPAN_LICENSE)
  set(from "${CLESPAN_MDSPAN_INCLUDE_DIR}/experimental")
  set(to "${CMAKE_INSTALL_INCLUDEDIR}/experimental")
  install(FILES "${from}/mdspan" DESTINATION "${to}" ${bundle})
  install(DIRECTORY "${from}/__p0009_bits" "${from}/__p2630_bits" DESTINATION "${to}" ${bundle})
  install(FILES "${CLESPAN_MDSPAN_LICENSE}" DESTINATION "${license_dir}" RENAME LICENSE.mdspan
          ${bundle})
else()
  install(CODE [[message(FATAL_ERROR
          "To bundle mdspan, set CLESPAN_MDSPAN_INCLUDE_DIR and CLESPAN_MDSPAN_LICENSE")]] ${bundle})
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME clespan-${PROJECT_VERSION})
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR}" clespan clespan /
                                   "${PROJECT_BINARY_DIR}" clespan mdspan /)
  set(CPACK_VERBATIM_VARIABLES TRUE)
  include(CPack)
endif()
