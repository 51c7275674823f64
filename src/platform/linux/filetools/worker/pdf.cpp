#include "platform/linux/filetools/worker/pdf.h"

#include <qpdf/Pl_String.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>
#include <qpdf/QPDFSystemError.hh>
#include <qpdf/QPDFWriter.hh>
#include <qpdf/QUtil.hh>

#include "platform/linux/filetools/worker/tools.h"
#include "tools/filetools/limits.h"
#include "tools/filetools/page_ranges.h"

namespace deskgate::platform::filetools {
namespace {

void write_tightly(QPDFWriter& writer) {
  writer.setObjectStreamMode(qpdf_o_generate);
  // PDF/A asks for it.
  writer.setNewlineBeforeEndstream(true);
  writer.write();
}

}  // namespace

Pdf::Pdf() {
  setSuppressWarnings(true);
  emptyPDF();
}

Pdf::Pdf(std::string_view bytes) try {
  setSuppressWarnings(true);
  processMemoryFile("", bytes.data(), bytes.size());
  pushInheritedAttributesToPage();
} catch (const QPDFExc& error) {
  if (error.getErrorCode() == qpdf_e_password) {
    fail(Code::unsupported, "It is encrypted, and needs a password. The user can save a copy without one.");
  }
  damaged("PDF");
}

std::vector<Page> Pdf::pages() {
  return QPDFPageDocumentHelper(*this).getAllPages();
}

std::string Pdf::save() {
  std::string bytes;
  Pl_String into("", nullptr, bytes);
  QPDFWriter writer(*this);
  writer.setOutputPipeline(&into);
  write_tightly(writer);
  return bytes;
}

void Pdf::save(const std::filesystem::path& file) try {
  FILE* into = QUtil::safe_fopen(file.c_str(), "wbx");
  QPDFWriter writer(*this, "", into, false);
  write_tightly(writer);
  // qpdf does not look at how its last write went.
  if (std::ferror(into) != 0 || std::fclose(into) != 0) throw QPDFSystemError("", errno);
} catch (const QPDFSystemError& error) {
  fail(Code::failed, "The result cannot be written: {}.", std::generic_category().message(error.getErrno()));
}

Object lookup(Object from, std::initializer_list<const char*> keys) {
  for (const char* key : keys) from = from.isDictionary() ? from.getKey(key) : Object::newNull();
  return from;
}

double longest_side(Page& page) {
  const Object::Rectangle box = page.getMediaBox().getArrayAsRectangle();
  double unit = 1;
  lookup(page.getObjectHandle(), {"/UserUnit"}).getValueAsNumber(unit);
  return std::max({box.urx - box.llx, box.ury - box.lly, 1.0}) * unit;
}

void check_pdf(const Work& work, const Input& input) {
  using namespace tools::filetools;
  if (input.format() != Format::pdf) fail(Code::invalid_params, "It is not a PDF.");
  Pdf pdf(input.bytes);
  const std::size_t pages = pdf.getAllPages().size();
  const std::size_t most = work.job.tool == api::FileTool::ocr_pdf ? kMostOcrPages : kMostPages;
  if (pages == 0) fail(Code::failed, "It has no pages.");
  if (pages > most) fail(Code::invalid_params, "It has {} pages, and the limit is {}.", pages, most);
  if (work.options.pages) read_page_ranges(*work.options.pages, pages);

  if (pdf.anyWarnings())
    note(input.source, "It has flaws, which are repaired as far as they can be. Look over the result.");
  if (lookup(pdf.getRoot(), {"/AcroForm", "/SigFlags"}).isInteger() &&
      input.bytes.find("/ByteRange") != std::string_view::npos) {
    note(input.source, "It is signed. The signature holds for the original only.");
  }
}

}  // namespace deskgate::platform::filetools
