// The window in which the user answers a request.
#pragma once

#include <QScrollArea>
#include <QTimer>
#include <functional>
#include <optional>
#include <vector>

#include "gate/card.h"
#include "ui/kit/guard.h"
#include "ui/kit/widgets.h"

namespace deskgate::ui {

class CardWindow final : public QWidget {
 public:
  using OnAnswer = std::function<void(gate::CardId, gate::Answer, gate::Proof)>;

  CardWindow(const Clock& clock, bool trust_synthetic_input, OnAnswer on_answer);

  void present(const std::optional<gate::Card>& card);

 private:
  void keyPressEvent(QKeyEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

  void warm_up();
  void build_body();
  void build_controls();
  QWidget* doubt_notice();
  QWidget* button_row();
  QWidget* footer();
  QPushButton* answer_button(gate::Answer answer);
  void fit();
  void update_buttons();
  void update_status();
  void give(gate::Answer answer, gate::Proof proof);
  gate::Answer refusal() const;

  const Clock& clock_;
  const bool trust_synthetic_input_;
  const OnAnswer on_answer_;
  std::optional<gate::Card> card_;
  // The allow that did not count, which the password can confirm.
  gate::Answer doubted_ = gate::Answer::allow_once;
  // Whether the end of the body has been in view.
  bool read_through_ = false;

  QScrollArea* scroll_ = new QScrollArea;
  QWidget* controls_ = nullptr;
  Text* assurance_ = nullptr;
  Text* status_ = nullptr;
  std::vector<std::pair<gate::Answer, QPushButton*>> buttons_;
  QTimer countdown_;
  Guard guard_;
};

}  // namespace deskgate::ui
