# What `cmake --install` puts where. The packages are made from the same rules.
include(GNUInstallDirs)

set(data ${CMAKE_INSTALL_DATADIR})
# The programs find each other by standing side by side. Only the command is on the PATH.
set(programs ${CMAKE_INSTALL_LIBEXECDIR}/deskgate)

# Installs NAME.in as NAME, with the absolute paths of the command for @COMMAND@ and of the programs' folder for
# @PROGRAMS@. They are filled in late, since `cmake --install --prefix` may still change them.
function(install_with_paths name destination)
  install(CODE "
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}/\" ABSOLUTE)
    set(COMMAND \"\${prefix}/${CMAKE_INSTALL_BINDIR}/deskgate\")
    set(PROGRAMS \"\${prefix}/${programs}\")
    set(file \"\${prefix}/${destination}/${name}\")
    configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/${name}.in\" \"\$ENV{DESTDIR}\${file}\" @ONLY NO_SOURCE_PERMISSIONS)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${file}\")")
endfunction()

install(TARGETS deskgate deskgated deskgate-supervisor deskgate-extract deskgate-file-tools DESTINATION ${programs})
if(TARGET deskgate-update)
  install(TARGETS deskgate-update DESTINATION ${programs})
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/desktops DESTINATION ${programs})
file(RELATIVE_PATH command /${CMAKE_INSTALL_BINDIR} /${programs}/deskgate)
file(CREATE_LINK ${command} ${CMAKE_CURRENT_BINARY_DIR}/deskgate SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/deskgate DESTINATION ${CMAKE_INSTALL_BINDIR})

install_with_paths(org.deskgate.Deskgate.desktop ${data}/applications)
install_with_paths(org.deskgate.FileTools.desktop ${data}/applications)
# Below ~/.local, systemd looks in share/ and not in lib/.
install_with_paths(deskgate.service ${data}/systemd/user)
install(FILES org.deskgate.Deskgate.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES org.deskgate.Deskgate.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES org.deskgate.confirm.policy DESTINATION ${data}/polkit-1/actions)

add_custom_command(OUTPUT deskgate.1 COMMAND deskgate man-page > deskgate.1 DEPENDS deskgate)
add_custom_target(man_page ALL DEPENDS deskgate.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/deskgate.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completions/deskgate.bash DESTINATION ${data}/bash-completion/completions RENAME deskgate)
install(FILES completions/_deskgate DESTINATION ${data}/zsh/site-functions)
install(FILES completions/deskgate.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
