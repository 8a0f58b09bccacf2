# An overlay port: it packages the checkout in which it lies.
get_filename_component(SOURCE_PATH "${CURRENT_PORT_DIR}/../../.." ABSOLUTE)
set(VCPKG_BUILD_TYPE release)  # header-only

vcpkg_check_features(OUT_FEATURE_OPTIONS options FEATURES clij CLESPAN_WITH_CLIJ)
vcpkg_cmake_configure(
  SOURCE_PATH "${SOURCE_PATH}"
  OPTIONS ${options} -DCLESPAN_BUILD_TESTS=OFF -DCLESPAN_BUILD_EXAMPLES=OFF
          -DCMAKE_REQUIRE_FIND_PACKAGE_mdspan=ON
          -DFETCHCONTENT_FULLY_DISCONNECTED=OFF)  # for the CLIJ kernels, at a pinned commit
vcpkg_cmake_install()

if("clij" IN_LIST FEATURES AND NOT EXISTS "${CURRENT_PACKAGES_DIR}/include/clespan/clij")
  message(FATAL_ERROR "The CLIJ kernels could not be fetched; clespan[core] does without them")
endif()

file(GLOB licenses "${CURRENT_PACKAGES_DIR}/share/licenses/clespan/*")
vcpkg_install_copyright(FILE_LIST ${licenses})
file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/share/licenses")
file(COPY "${CURRENT_PORT_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")
