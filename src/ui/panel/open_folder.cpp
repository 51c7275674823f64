#include "ui/panel/open_folder.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QUrl>

#include "base/failure.h"
#include "ui/kit/text.h"

namespace deskgate::ui {

void open_folder(const std::string& folder) {
  // A file that has taken the folder's place would be opened in its app.
  if (!QFileInfo(to_qt(folder)).isDir()) fail(Code::not_found, "The folder {} is no longer there.", folder);
  if (!QDesktopServices::openUrl(QUrl::fromLocalFile(to_qt(folder)))) {
    fail(Code::unsupported, "No file manager could be started for {}. Is xdg-utils installed?", folder);
  }
}

}  // namespace deskgate::ui
