#pragma once

#include <utility>

namespace deskgate {

// Runs a function, which must not throw, on the way out of a scope.
template <class Function>
class Finally {
 public:
  explicit Finally(Function function) : function_(std::move(function)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { function_(); }

 private:
  Function function_;
};

}  // namespace deskgate
