#include "http/pacer.h"

#include <gtest/gtest.h>

namespace deskgate::http {
namespace {

TEST(Pacer, HoldsACallBackUntilTheCallersOthersAreNoLongerYoung) {
  Pacer pacer;
  const Time start = Time::clock::now();
  std::list<Pacer::Turn> in_flight;
  while (in_flight.size() <= 2 * Pacer::kMostYoung) in_flight.emplace_back(pacer, 1);
  EXPECT_GE(Time::clock::now() - start, 2 * Pacer::kYouth);
}

}  // namespace
}  // namespace deskgate::http
