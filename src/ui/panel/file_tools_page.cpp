#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QMimeData>
#include <QSpinBox>

#include "base/text.h"
#include "tools/filetools/desk.h"
#include "ui/panel/open_folder.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

using tools::filetools::Board;
using tools::filetools::Desk;

// A field for each of a tool's options, made from its schema.
class OptionsForm final : public QWidget {
 public:
  explicit OptionsForm(const api::FileToolSpec& spec) {
    auto* form = new QGridLayout(this);
    form->setContentsMargins({});
    form->setHorizontalSpacing(12);
    form->setColumnStretch(2, 1);
    form->addWidget(new Text(fmt::format("{} Takes: {}.", spec.description, spec.takes), Text::Look::muted),
                    0, 0, 1, 3);
    api::FileOptions defaults;
    const json::object schema = api::schema(spec.fields(defaults));
    for (const auto& [name, property] : schema.at("properties").get_object()) {
      QWidget* field = field_for(name, property.get_object());
      field->setAccessibleName(to_qt(in_words(name)));
      field->setFixedWidth(9 * fontMetrics().height());
      const int row = form->rowCount();
      form->addWidget(new QLabel(field->accessibleName()), row, 0);
      form->addWidget(field, row, 1);
      form->addWidget(new Text(property.at("description").get_string(), Text::Look::small), row, 2,
                      Qt::AlignVCenter);
    }
  }

  json::object values() const {
    json::object all;
    for (const auto& [name, read] : readers_) all[name] = read();
    return all;
  }

 private:
  // An empty field reads as null, which leaves its option out.
  QWidget* field_for(const std::string& name, const json::object& property) {
    const json::value* preset = property.if_contains("default");
    if (const json::value* choices = property.if_contains("enum")) {
      auto* list = new QComboBox;
      for (const json::value& choice : choices->get_array()) list->addItem(to_qt(choice.get_string()));
      list->setCurrentText(to_qt(preset->get_string()));
      readers_[name] = [list] { return json::value(list->currentText().toStdString()); };
      return list;
    }
    if (property.at("type") == "integer") {
      auto* number = new QSpinBox;
      number->setRange(preset != nullptr ? property.at("minimum").to_number<int>() : 0,
                       property.at("maximum").to_number<int>());
      preset != nullptr ? number->setValue(preset->to_number<int>()) : number->setSpecialValueText("Any");
      readers_[name] = [number] {
        return number->value() > 0 ? json::value(number->value()) : json::value();
      };
      return number;
    }
    auto* line = new QLineEdit;
    readers_[name] = [line] {
      return line->text().isEmpty() ? json::value() : json::value(line->text().toStdString());
    };
    return line;
  }

  std::map<std::string, std::function<json::value()>> readers_;
};

class FileToolsView final : public QWidget {
 public:
  explicit FileToolsView(Page& page) : desk_(page.context.services.file_tools) {
    build_tool_box();
    page.layout.addWidget(this);
    runs_ = page.add_section({"Runs"});
    files_ = page.add_section(
        {"Files", "The originals stay untouched. Results go in a new folder beside the first file.",
         "Drop files here, add them below, or use Open With in your file manager."});
    files_->layout()->addWidget(file_buttons());
    QWidget* drop_zone = page.layout.parentWidget();
    drop_zone->setAcceptDrops(true);
    drop_zone->installEventFilter(this);

    // A run from here raises no card, so no program may start one in the user's place.
    page.context.guard.protect(*run_, [this, context = page.context](gate::Proof proof) {
      context.actions.attempt([&] {
        if (proof != gate::Proof::person) fail(Code::denied, "Only a real click or key starts a file tool.");
        desk_.start(spec().tool, form_->values());
        // Or a double click would run it twice.
        context.guard.restart();
      });
    });
    subscription_ = desk_.board().changes().listen([this] {
      if (!refresh_due_.exchange(true))
        QMetaObject::invokeMethod(
            this, [this] { refresh(); }, Qt::QueuedConnection);
    });
    suggest_tool();
    refresh();
  }

 private:
  QWidget* file_buttons() {
    auto* add_files = button("Add files…");
    auto* add_folder = button("Add a folder…");
    auto* buttons = new QWidget;
    auto* adding = new QHBoxLayout(buttons);
    adding->setContentsMargins(0, 6, 0, 0);
    for (QPushButton* one : {add_files, add_folder, clear_}) adding->addWidget(one);
    adding->addStretch();
    connect(add_files, &QPushButton::clicked, [this] { browse(QFileDialog::ExistingFiles); });
    connect(add_folder, &QPushButton::clicked, [this] { browse(QFileDialog::Directory); });
    connect(clear_, &QPushButton::clicked, [this] { desk_.select({}); });
    return buttons;
  }

  void build_tool_box() {
    tool_->setAccessibleName("Tool");
    tool_->setMaxVisibleItems(static_cast<int>(api::file_tools().size()));
    for (const api::FileToolSpec& one : api::file_tools()) tool_->addItem(to_qt(one.title));
    auto* choosing = new QWidget;
    auto* line = new QHBoxLayout(choosing);
    line->setContentsMargins({});
    line->addWidget(tool_);
    line->addStretch();
    line->addWidget(run_);
    QFrame* frame = box({choosing, form_});
    frame->layout()->setContentsMargins(14, 12, 14, 12);
    frame->layout()->setSpacing(10);
    connect(tool_, &QComboBox::currentIndexChanged, [this, frame] {
      discard(std::exchange(form_, new OptionsForm(spec())));
      frame->layout()->addWidget(form_);
      refresh();
    });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(frame);
  }

  const api::FileToolSpec& spec() const { return api::file_tools()[tool_->currentIndex()]; }

  void suggest_tool() {
    const Desk::Selection selection = desk_.selection();
    if (selection.files.empty()) return;
    tool_->setCurrentText(to_qt(api::spec_of(tools::filetools::likely_tool(selection.files.front())).title));
  }

  void browse(QFileDialog::FileMode mode) {
    auto* dialog = new QFileDialog(this, "Add to the file tools", QDir::homePath());
    dialog->setFileMode(mode);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { add(dialog->selectedUrls()); });
    // A modal one would keep the user from answering a card.
    dialog->show();
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) return false;
    auto* drop = static_cast<QDropEvent*>(event);
    if (!drop->mimeData()->hasUrls()) return false;
    // After a move, the file manager would delete the originals.
    drop->setDropAction(Qt::CopyAction);
    drop->accept();
    if (event->type() == QEvent::Drop) add(drop->mimeData()->urls());
    return true;
  }

  void add(const QList<QUrl>& urls) {
    const bool first = desk_.selection().files.empty();
    edit([&](auto& files) {
      for (const QUrl& url : urls) {
        if (url.isLocalFile()) files.emplace_back(url.toLocalFile().toStdString());
      }
    });
    if (first) suggest_tool();
  }

  void edit(const std::function<void(std::vector<std::filesystem::path>&)>& change) {
    Desk::Selection selection = desk_.selection();
    change(selection.files);
    desk_.select(std::move(selection));
  }

  void refresh() {
    refresh_due_ = false;
    std::vector<Row> rows;
    for (const Board::Run& run : desk_.board().runs()) rows.push_back(row_of(run));
    runs_->set(std::move(rows));

    const std::vector<std::filesystem::path> files = desk_.selection().files;
    rows.clear();
    for (std::size_t index = 0; index < std::min(files.size(), most_files_); ++index)
      rows.push_back(row_of(files[index], index));
    if (const std::size_t more = files.size() - rows.size(); more > 0) {
      constexpr std::size_t kStep = 50;
      const auto unfold = [this] {
        most_files_ += kStep;
        refresh();
      };
      rows.push_back(
          {.key = "more", .title = fmt::format("and {} more", more), .controls = {{"Show more", unfold}}});
    }
    files_->set(std::move(rows));
    clear_->setEnabled(!files.empty());
    run_->setEnabled(files.size() >= spec().fewest_files);
  }

  static Row row_of(const Board::Run& run) {
    Row row{.key = std::to_string(run.id),
            .title = visible(run.title),
            .subtitle = visible(run.words),
            .aside = visible(run.origin)};
    if (run.state == Board::State::running)
      row.controls = {{"Cancel", [cancel = run.cancel]() mutable { cancel.request_stop(); }}};
    if (run.state == Board::State::done)
      row.controls = {{"Open folder", std::bind_front(open_folder, run.output.string())}};
    row.status_warns = run.state == Board::State::failed;
    if (row.status_warns) row.status = "Nothing was made";
    return row;
  }

  Row row_of(const std::filesystem::path& file, std::size_t index) {
    Row row{.key = std::to_string(index),
            .title = visible(file.filename().string()),
            .subtitle = visible(file.parent_path().string())};
    // The list may have been replaced since this row was made.
    const auto at_row = [this, index, file](const auto& change) -> Actions::Job {
      return [=, this] {
        edit([&](auto& files) {
          if (index < files.size() && files[index] == file)
            change(files, files.begin() + static_cast<std::ptrdiff_t>(index));
        });
      };
    };
    if (spec().combines && index > 0) {
      row.controls.push_back(
          {"Move up", at_row([](auto& /*files*/, auto here) { std::iter_swap(here, here - 1); })});
    }
    row.controls.push_back({"Remove", at_row([](auto& files, auto here) { files.erase(here); })});
    return row;
  }

  Desk& desk_;
  Section* runs_ = nullptr;
  Section* files_ = nullptr;
  QComboBox* tool_ = new QComboBox;
  OptionsForm* form_ = new OptionsForm(api::file_tools().front());
  QPushButton* clear_ = button("Clear");
  QPushButton* run_ = button("Run", "primary");
  std::size_t most_files_ = 6;
  std::atomic<bool> refresh_due_ = false;
  Signal::Subscription subscription_;
};

}  // namespace

Refresh file_tools_page(Page& page) {
  // It belongs to the page, and follows the board by itself.
  new FileToolsView(page);
  return nullptr;
}

}  // namespace deskgate::ui
