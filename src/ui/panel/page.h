// To add a page: write its function in a file of its own, declare it here, and list it in kPages.
#pragma once

#include <array>

#include "ui/panel/section.h"

namespace deskgate::ui {

// What a page is built on. It is built when the user turns to it, and goes when they leave.
struct Page {
  Context context;
  QLayout& layout;
  std::function<void()> scroll_to_top;

  Section* add_section(const Section::Words& words) {
    auto* section = new Section(context, words);
    layout.addWidget(section);
    return section;
  }
};

// Brings a page up to date. It is called once the page is built, and after every change.
using Refresh = std::function<void(const gate::Overview&)>;

Refresh activity_page(Page& page);
Refresh apps_page(Page& page);
Refresh files_page(Page& page);
Refresh rules_page(Page& page);
Refresh callers_page(Page& page);
Refresh keys_page(Page& page);
Refresh servers_page(Page& page);
Refresh file_tools_page(Page& page);
Refresh history_page(Page& page);
Refresh health_page(Page& page);
Refresh recordings_page(Page& page);
Refresh storage_page(Page& page);
Refresh settings_page(Page& page);
Refresh setup_page(Page& page);

struct PageEntry {
  std::string_view title;
  Refresh (*build)(Page&);
};

inline constexpr std::string_view kSetupPage = "Setup";
inline constexpr std::array kPages{
    PageEntry{"Activity", activity_page},
    PageEntry{"Apps", apps_page},
    PageEntry{"Tool rules", rules_page},
    PageEntry{"Callers", callers_page},
    PageEntry{"Keys", keys_page},
    PageEntry{"Servers", servers_page},
    PageEntry{"Files", files_page},
    PageEntry{"File tools", file_tools_page},
    PageEntry{"History", history_page},
    PageEntry{"Health", health_page},
    PageEntry{"Recordings", recordings_page},
    PageEntry{"Storage", storage_page},
    PageEntry{"Settings", settings_page},
    PageEntry{kSetupPage, setup_page},
};

}  // namespace deskgate::ui
