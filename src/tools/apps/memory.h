// What one session remembers of one app between calls.
#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "tools/apps/indexes.h"

namespace deskgate::apps {

// The lines that a read gave, by index: what a diff is against.
using Baseline = std::map<Index, std::string>;

// How a screenshot's pixels lie over a window, so that they follow it when it moves.
struct Viewport {
  WindowId window = 0;
  Rect window_area;
  Rect area;
  int shrink = 1;
};

struct Memory {
  std::mutex mutex;
  Indexes indexes;
  // By window and kind of read, the latest first.
  std::list<std::pair<std::string, Baseline>> baselines;
  std::optional<Viewport> screenshot;
  // The window that the session works in. It holds while the app's topmost window stays the same.
  WindowId window = 0;
  WindowId topmost = 0;
  // A field that was written to without taking the focus. Keys go there next.
  std::string pending_focus;
  // When the session last changed a text.
  Time edited;
};

// A session's memories, by app.
class Memories {
 public:
  Memory& of(const std::string& app) {
    const std::scoped_lock lock(mutex_);
    return memories_[app];
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Memory> memories_;
};

}  // namespace deskgate::apps
