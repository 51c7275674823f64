#include "terminal/cards.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>

#include <array>

#include "base/text.h"
#include "terminal/page.h"

namespace deskgate::terminal {
namespace {

constexpr Duration kGuard = 1s;
constexpr int kTickMilliseconds = 50;
constexpr std::size_t kMostTyped = 100;

std::size_t columns_of(int terminal) {
  winsize size{};
  return ::ioctl(terminal, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Cards::Cards(gate::Approvals& approvals, const Clock& clock, int terminal)
    : approvals_(approvals), clock_(clock), terminal_(terminal), wakeup_(::eventfd(0, EFD_CLOEXEC)) {
  if (::isatty(terminal) == 0 || (::fcntl(terminal, F_GETFL) & O_ACCMODE) != O_RDWR) {
    fail(Code::invalid_params, "--terminal needs a terminal as its standard input. Over SSH, use `ssh -t`.");
  }
  approvals_.present_on(this);
  thread_ = std::jthread([this] { run(); });
}

Cards::~Cards() {
  ending_ = true;
  ::eventfd_write(wakeup_.get(), 1);
}

void Cards::present(const std::optional<gate::Card>& card) {
  const std::scoped_lock lock(mutex_);
  front_ = card;
  ::eventfd_write(wakeup_.get(), 1);
}

void Cards::run() {
  while (!ending_) {
    follow_front();
    if (guarded_until_ && clock_.now() >= *guarded_until_) {
      // The terminal still holds any line that was begun and not ended.
      ::tcflush(terminal_, TCIFLUSH);
      guarded_until_.reset();
      write(prompt(*shown_));
    }
    // Once the card is answered, what is typed is the password, and not for this thread to read.
    std::array<pollfd, 2> watched{
        {{.fd = wakeup_.get(), .events = POLLIN},
         {.fd = terminal_, .events = static_cast<short>(shown_ && !answered_ ? POLLIN : 0)}}};
    ::poll(watched.data(), watched.size(), guarded_until_ ? kTickMilliseconds : -1);
    if (eventfd_t count = 0; watched[0].revents != 0) {
      ::eventfd_read(wakeup_.get(), &count);
    } else if (watched[1].revents != 0 && (watched[1].revents != POLLIN || !read_keys())) {
      break;
    }
  }
  approvals_.present_on(nullptr);
}

void Cards::follow_front() {
  std::unique_lock lock(mutex_);
  if (front_.has_value() == shown_.has_value() && (!front_ || front_->id == shown_->id)) {
    return;
  }
  std::optional<gate::Card> card = front_;
  lock.unlock();

  password_agent_.reset();
  if (shown_ && !answered_) write("\nThat card has expired, changed or been withdrawn.\n");
  shown_ = std::move(card);
  answered_ = false;
  guarded_until_.reset();
  if (shown_) show(false);
}

// The second begins when the last line is out, however slow the terminal.
void Cards::show(bool unfolded) {
  write(page(*shown_, clock_.now(), unfolded, columns_of(terminal_)));
  typed_.clear();
  guarded_until_ = clock_.now() + kGuard;
}

bool Cards::read_keys() {
  std::array<char, 4096> keys{};
  const ssize_t count = ::read(terminal_, keys.data(), keys.size());
  if (count < 0) return errno == EINTR || errno == EAGAIN;
  // Someone who is still typing has not read the card.
  if (guarded_until_) {
    guarded_until_ = clock_.now() + kGuard;
    return true;
  }
  // Ctrl-D closes the card, which is Deny.
  typed_ = count == 0 ? "n\n" : typed_.append(keys.data(), static_cast<std::size_t>(count));
  if (const std::size_t end = typed_.find_first_of("\r\n");
      end != std::string::npos || typed_.size() > kMostTyped) {
    take(trim(std::exchange(typed_, "").substr(0, end)));
  }
  return true;
}

void Cards::take(std::string_view typed) {
  if (typed == kMore) return show(true);
  const std::optional<gate::Answer> answer = answer_for(*shown_, typed);
  if (!answer) {
    // What follows is more of the same paste or sentence, and no answer either.
    guarded_until_ = clock_.now() + kGuard;
    return write("That is none of the answers.\n");
  }
  write(fmt::format("You chose {}.\n", gate::label_of(*answer)));
  if (shown_->verdict.password && gate::allows(*answer)) password_agent_.emplace(terminal_);
  answered_ = true;
  approvals_.answer(shown_->id, *answer, gate::Proof::person);
}

// In small parts, so that a terminal on hold (Ctrl-S) cannot keep the daemon from ending.
void Cards::write(std::string_view text) const {
  constexpr std::size_t kSureToFit = 128;
  while (!text.empty() && !ending_) {
    pollfd room{.fd = terminal_, .events = POLLOUT};
    if (::poll(&room, 1, kTickMilliseconds) <= 0) continue;
    const ssize_t count = ::write(terminal_, text.data(), std::min(text.size(), kSureToFit));
    if (count < 0 && errno != EINTR && errno != EAGAIN) return;
    text.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

}  // namespace deskgate::terminal
