// The files by which a compositor comes to know deskgate.
#pragma once

#include <filesystem>
#include <string>

namespace deskgate::platform::wayland {

std::filesystem::path data_home();
std::filesystem::path daemon_program();
// One of the scripts that run inside a compositor, such as "kde/script.js".
std::filesystem::path part_named(std::string_view name);

// Whole or not at all, with the folders that it needs. Throws failed.
void write_whole(const std::filesystem::path& file, const std::string& text);

// GNOME and KWin take no keymap from a client, but build theirs from the user's XKB folder first. While
// `keys` is not empty, a file there lays them over the keymap that is built next.
void overlay_keys(const std::string& keys);
// KWin looks there only if the folder was there at login.
std::filesystem::path xkb_folder();

}  // namespace deskgate::platform::wayland
