# The program finds share/wreckon beside its own folder, so any prefix works and can be moved.
install(TARGETS wreckon DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/wreckon.1.gz DESTINATION share/man/man1)
install(DIRECTORY data/web DESTINATION share/wreckon REGEX "/web/client$" EXCLUDE)
# In the source, web/client is a link to this folder.
install(DIRECTORY clients/javascript/ DESTINATION share/wreckon/web/client
        FILES_MATCHING PATTERN "*.js" PATTERN types EXCLUDE)
install(FILES packaging/wreckon.conf DESTINATION share/wreckon)
install(FILES packaging/wreckon.service DESTINATION lib/systemd/system)
install(FILES packaging/wreckon.sysusers DESTINATION lib/sysusers.d RENAME wreckon.conf)
# These keep their places beside each other, so that the links between them hold.
install(FILES README.md CHANGELOG.md DESTINATION share/doc/wreckon OPTIONAL)
install(DIRECTORY docs examples schemas DESTINATION share/doc/wreckon OPTIONAL
        USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY clients/python DESTINATION share/doc/wreckon/clients PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
# The server's package leaves out the static libraries and their headers.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};wreckon;Unspecified;/")
set(CPACK_PACKAGE_CONTACT "The Wreckon project")
set(CPACK_PACKAGE_DESCRIPTION "\
Wreckon is a headless game server. Each turn, players and AI drivers give a
move and shots, and clients get the result as JSON over TCP or WebSocket.
Maps and modes reload while matches run, and every turn is kept on disk.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS postgresql)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
foreach(script IN ITEMS postinst prerm postrm)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/debian/${script})
endforeach()
# Debian wants a changelog in its own format. This one points to ours.
string(TIMESTAMP package_date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(packaging/debian/changelog.in changelog @ONLY)
execute_process(COMMAND gzip -9nf changelog WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
                COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${PROJECT_BINARY_DIR}/changelog.gz DESTINATION share/doc/wreckon)
include(CPack)
