#pragma once

#include "tools/filetools/job.h"

namespace deskgate::platform {

// Gives each job to a confined process of its own: the program in worker/. That reads the job on standard
// input, and answers in lines of JSON: any number of {"progress"} and {"note"}, and {"code", "failure"} if it
// then exits with 1.
class ConfinedWorker : public tools::filetools::Worker {
 public:
  explicit ConfinedWorker(std::filesystem::path program) : program_(std::move(program)) {}

  tools::filetools::Notes work(const tools::filetools::Job& job, const std::stop_token& stop,
                               const tools::filetools::Progress& progress) override;

 private:
  const std::filesystem::path program_;
};

}  // namespace deskgate::platform
