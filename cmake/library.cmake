# Installs the simulation as the CMake package `wreckon`, with the shipped maps and catalogue.
include(CMakePackageConfigHelpers)

foreach(name IN LISTS library_modules ITEMS headers)
  set_target_properties(wreckon_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS wreckon_${name} EXPORT wreckon DESTINATION lib COMPONENT library)
endforeach()
list(TRANSFORM library_modules PREPEND include/wreckon/ OUTPUT_VARIABLE header_folders)
install(DIRECTORY ${header_folders} DESTINATION include/wreckon COMPONENT library)
install(DIRECTORY data/ DESTINATION share/wreckon REGEX "/data/web$" EXCLUDE)

set(package_folder lib/cmake/wreckon)
set(data_folder share/wreckon)
install(EXPORT wreckon NAMESPACE wreckon:: FILE wreckon-targets.cmake
        DESTINATION ${package_folder} COMPONENT library)
configure_package_config_file(cmake/wreckon-config.cmake.in package/wreckon-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS data_folder)
write_basic_package_version_file(package/wreckon-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder} COMPONENT library)
