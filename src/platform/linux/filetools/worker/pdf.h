#pragma once

#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

#include "platform/linux/filetools/worker/work.h"

namespace deskgate::platform::filetools {

using Object = QPDFObjectHandle;
using Page = QPDFPageObjectHelper;

class Pdf : public QPDF {
 public:
  // With no pages.
  Pdf();
  // The bytes must outlive it.
  explicit Pdf(std::string_view bytes);

  std::vector<Page> pages();
  std::string save();
  // For one that may be larger than memory.
  void save(const std::filesystem::path& file);
};

// Null unless every step of the way is a dictionary that has the key.
Object lookup(Object from, std::initializer_list<const char*> keys);

// In points.
double longest_side(Page& page);

}  // namespace deskgate::platform::filetools
