#pragma once

#include <glib.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace deskgate::platform {

// Takes over a string that GLib made. Null is empty.
inline std::string take_string(gchar* text) {
  const std::unique_ptr<gchar, void (*)(gpointer)> owned(text, g_free);
  return text == nullptr ? "" : text;
}

inline std::vector<std::string> take_strings(gchar** texts) {
  const std::unique_ptr<gchar*, void (*)(gchar**)> owned(texts, g_strfreev);
  return texts == nullptr ? std::vector<std::string>()
                          : std::vector<std::string>(texts, texts + g_strv_length(texts));
}

// Empty if the file cannot be read.
inline std::string contents_of(const std::filesystem::path& file) {
  gchar* bytes = nullptr;
  gsize size = 0;
  g_file_get_contents(file.c_str(), &bytes, &size, nullptr);
  const std::unique_ptr<gchar, void (*)(gpointer)> owned(bytes, g_free);
  return bytes == nullptr ? "" : std::string(bytes, size);
}

}  // namespace deskgate::platform
