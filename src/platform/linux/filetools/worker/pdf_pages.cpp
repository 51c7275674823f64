// The tools that move pages into new PDFs.
#include <list>
#include <qpdf/QPDFAcroFormDocumentHelper.hh>
#include <qpdf/QPDFEmbeddedFileDocumentHelper.hh>
#include <qpdf/QPDFOutlineDocumentHelper.hh>

#include "platform/linux/filetools/worker/pdf.h"
#include "platform/linux/filetools/worker/tools.h"
#include "tools/filetools/names.h"
#include "tools/filetools/page_ranges.h"

namespace deskgate::platform::filetools {
namespace {

using tools::filetools::PageRange;

// Makes `items` the bookmarks under `parent`.
void link_bookmarks(Object parent, std::vector<Object> items, bool open) {
  if (items.empty()) return;
  for (std::size_t index = 0; index < items.size(); ++index) {
    items[index].replaceKey("/Parent", parent);
    if (index > 0) items[index].replaceKey("/Prev", items[index - 1]);
    if (index + 1 < items.size()) items[index].replaceKey("/Next", items[index + 1]);
  }
  parent.replaceKey("/First", items.front());
  parent.replaceKey("/Last", items.back());
  parent.replaceKey("/Count", Object::newInteger(open ? std::ssize(items) : -std::ssize(items)));
}

// A field is copied with all its relatives, and what was typed into those on other pages must stay behind.
// Returns whether any of `fields` is left.
bool keep_fields_with(const std::set<QPDFObjGen>& widgets, Object fields, int depth = 0) {
  constexpr int kDeepest = 50;
  if (!fields.isArray() || depth > kDeepest) return false;
  std::vector<Object> kept = fields.getArrayAsVector();
  std::erase_if(kept, [&](const Object& field) {
    return !widgets.contains(field.getObjGen()) &&
           !keep_fields_with(widgets, lookup(field, {"/Kids"}), depth + 1);
  });
  fields.setArrayFromVector(kept);
  return !kept.empty();
}

void drop_fields_of_other_pages(Pdf& part) {
  std::set<QPDFObjGen> widgets;
  for (Page& page : part.pages()) {
    for (auto& widget : page.getAnnotations("/Widget")) widgets.insert(widget.getObjectHandle().getObjGen());
  }
  keep_fields_with(widgets, lookup(part.getRoot(), {"/AcroForm", "/Fields"}));
}

// A PDF that gives pages. Much that they need is kept outside them, and has to go along.
class Donor {
 public:
  explicit Donor(const Input& input) : pdf_(input.bytes) {}

  std::vector<Page>& pages() { return pages_; }

  void give_pages(const PageRange& range, Pdf& to, QPDFAcroFormDocumentHelper& forms) {
    std::vector<std::pair<Page, Page>> given;
    for (Page& page : std::span(pages_).subspan(range.first - 1, range.last - range.first + 1)) {
      to.addPage(page.getObjectHandle(), false);
      given.emplace_back(page, to.getAllPages().back());
      forms.fixCopiedAnnotations(to.getAllPages().back(), page.getObjectHandle(), forms_);
    }
    for (auto& [old, fresh] : given) repoint_links(old, fresh, to);
    if (forms_.getNeedAppearances()) forms.setNeedAppearances(true);
    give_layers(to);
  }

  void give_attachments(Pdf& to, tools::filetools::Names& names) {
    QPDFEmbeddedFileDocumentHelper attachments(to);
    for (const auto& [name, file] : QPDFEmbeddedFileDocumentHelper(pdf_).getEmbeddedFiles()) {
      attachments.replaceEmbeddedFile(names.take(name),
                                      QPDFFileSpecObjectHelper(copy(file->getObjectHandle(), to)));
    }
  }

  // One bookmark for its first page, with its own below that.
  Object give_bookmarks(Pdf& to, const std::string& title) {
    Object start = Object::newArray({copy(pages_.front().getObjectHandle(), to), Object::newName("/Fit")});
    return bookmark(to, title, start, outlines_.getTopLevelOutlines());
  }

 private:
  Object copy(Object object, Pdf& to) {
    return to.copyForeignObject(object.isIndirect() ? object : pdf_.makeIndirectObject(object.shallowCopy()));
  }

  // The same place in the new PDF, or null if its page has not gone there. A destination's name would mean
  // nothing there, or something else.
  Object place_in(Pdf& to, Object place) {
    if (place.isName() || place.isString()) place = outlines_.resolveNamedDest(place);
    if (place.isDictionary()) place = place.getKey("/D");
    if (!place.isArray()) return Object::newNull();
    Object copied = copy(place.shallowCopy(), to);
    return copied.getArrayItem(0).isNull() ? Object::newNull() : copied;
  }

  // Only now are the pages that they lead to there.
  void repoint_links(Page& old, Page& fresh, Pdf& to) {
    std::vector<QPDFAnnotationObjectHelper> links = old.getAnnotations("/Link");
    std::vector<QPDFAnnotationObjectHelper> copies = fresh.getAnnotations("/Link");
    for (std::size_t index = 0; index < std::min(links.size(), copies.size()); ++index) {
      const Object link = links[index].getObjectHandle();
      const bool by_action = lookup(link, {"/A", "/S"}).isNameAndEquals("/GoTo");
      Object place = by_action ? lookup(link, {"/A", "/D"}) : lookup(link, {"/Dest"});
      if (place.isNull()) continue;
      copies[index].getObjectHandle().removeKey("/A");
      copies[index].getObjectHandle().replaceKey("/Dest", place_in(to, place));
    }
  }

  Object bookmark(Pdf& to, const std::string& title, const Object& target,
                  std::vector<QPDFOutlineObjectHelper> below) {
    Object item = to.makeIndirectObject(
        Object::newDictionary({{"/Title", Object::newUnicodeString(title)}, {"/Dest", target}}));
    std::vector<Object> items;
    items.reserve(below.size());
    for (QPDFOutlineObjectHelper& old : below) {
      items.push_back(bookmark(to, old.getTitle(), place_in(to, old.getDest()), old.getKids()));
    }
    link_bookmarks(item, items, false);
    return item;
  }

  // Without these lists, what a hidden layer holds would show.
  void give_layers(Pdf& to) {
    Object layers = pdf_.getRoot().getKey("/OCProperties");
    if (!lookup(layers, {"/OCGs"}).isArray()) return;
    if (!to.getRoot().hasKey("/OCProperties")) {
      to.getRoot().replaceKey("/OCProperties",
                              Object::parse("<< /OCGs [] /D << /OFF [] /Order [] /AS [] >> >>"));
    }
    const auto append = [&](std::initializer_list<const char*> keys) {
      Object items = lookup(layers, keys);
      if (!items.isArray()) return;
      for (Object& item : copy(items, to).aitems())
        lookup(to.getRoot().getKey("/OCProperties"), keys).appendItem(item);
    };
    append({"/OCGs"});
    for (const char* key : {"/OFF", "/Order", "/AS"}) append({"/D", key});
  }

  Pdf pdf_;
  std::vector<Page> pages_ = pdf_.pages();
  QPDFAcroFormDocumentHelper forms_{pdf_};
  QPDFOutlineDocumentHelper outlines_{pdf_};
};

}  // namespace

void merge_pdfs(const Work& work) {
  // Pages are read from the donors only as the result is saved.
  std::list<Input> inputs;
  std::list<Donor> donors;
  Pdf merged;
  QPDFAcroFormDocumentHelper forms(merged);
  tools::filetools::Names attachments;
  std::vector<Object> bookmarks;
  for (const Source& source : work.job.sources) {
    concerning(source, [&] {
      Donor& donor = donors.emplace_back(inputs.emplace_back(source));
      donor.give_pages({1, donor.pages().size()}, merged, forms);
      donor.give_attachments(merged, attachments);
      bookmarks.push_back(donor.give_bookmarks(merged, tools::filetools::with_ending(source.name, "")));
    });
    report_progress("file", donors.size(), work.job.sources.size());
  }
  const Object outlines = merged.makeIndirectObject(Object::parse("<< /Type /Outlines >>"));
  link_bookmarks(outlines, bookmarks, true);
  merged.getRoot().replaceKey("/Outlines", outlines);
  merged.save(work.job.results / work.chosen_name("Merged", ".pdf"));
}

void split_pdf(const Work& work, const Input& input) {
  Donor donor(input);
  const std::size_t pages = donor.pages().size();
  std::vector<PageRange> ranges;
  if (work.options.pages) ranges = tools::filetools::read_page_ranges(*work.options.pages, pages);
  for (std::size_t page = 1; !work.options.pages && page <= pages; ++page) ranges.push_back({page, page});
  // Pages often share one list of all the images, which would put the other pages' into every part.
  for (Page& page : donor.pages()) page.removeUnreferencedResources();

  tools::filetools::Names names;
  std::size_t done = 0;
  for (const PageRange& range : ranges) {
    Pdf part;
    QPDFAcroFormDocumentHelper forms(part);
    donor.give_pages(range, part, forms);
    drop_fields_of_other_pages(part);
    // Padded, so that the parts sort in order.
    const std::size_t digits = std::to_string(pages).size();
    const std::string ending =
        range.first == range.last
            ? fmt::format(" page {:0{}}.pdf", range.first, digits)
            : fmt::format(" pages {:0{}}-{:0{}}.pdf", range.first, digits, range.last, digits);
    part.save(work.job.results / names.take(tools::filetools::with_ending(input.source.name, ending)));
    report_progress("part", ++done, ranges.size());
  }
}

}  // namespace deskgate::platform::filetools
