#pragma once

#include "store/audit_file.h"

namespace deskgate::daemon {

// The audit file, with no ID, card, account or tax number in any tool's target or details.
class MaskedLog : public store::AuditFile {
 public:
  using AuditFile::AuditFile;
  void write(json::object record) override;
};

}  // namespace deskgate::daemon
