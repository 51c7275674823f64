#include "tools/files/plans.h"

#include "base/size.h"
#include "base/text.h"
#include "base/utf8.h"
#include "tools/files/answers.h"
#include "tools/numbers/paths.h"

namespace deskgate::tools::files {
namespace {

constexpr std::size_t kMostCharacters = 20'000;

// Planning can take minutes, on the card that gives Files or in a parser. Turning Files off ends it.
template <class Args>
void add_files_tool(gate::Toolbox& toolbox, Keeper& keeper,
                    const std::function<gate::Plan(const Args&, gate::Inquiry&)>& plan) {
  toolbox.add<Args>([&keeper, plan](const Args& request, gate::Inquiry& inquiry) {
    std::stop_source either;
    const auto end = [&] { either.request_stop(); };
    const std::stop_token off = keeper.until_off();
    const std::stop_callback on_off(off, end);
    const std::stop_callback on_stop(std::exchange(inquiry.stop, either.get_token()), end);
    try {
      return plan(request, inquiry);
    } catch (const Failure&) {
      if (off.stop_requested()) throw switched_off();
      throw;
    }
  });
}

template <class Args>
void add_free_read(gate::Toolbox& toolbox, Keeper& keeper,
                   const std::function<json::object(const Index&, const Args&)>& answer) {
  add_files_tool<Args>(toolbox, keeper, [&keeper, answer](const Args& request, gate::Inquiry& inquiry) {
    keeper.access().require(inquiry);
    return gate::Plan{.run = [&keeper, answer, request](gate::Permit permit) {
      const std::shared_ptr<const Index> index = keeper.index();
      index->settle(permit.stop());
      permit.check();
      keeper.access().recheck(permit.session());
      return api::Result::of(answer(*index, request));
    }};
  });
}

// The filter compares masked paths, so that it tells nobody whether a guessed number is right.
std::string folder_filter(const Access& access, const std::optional<std::string>& folder) {
  if (!folder) return "";
  const std::filesystem::path given = access.absolute(*folder).lexically_normal();
  std::error_code unresolved;
  return numbers::find_numbers(*folder).empty() ? std::filesystem::weakly_canonical(given, unresolved)
                                                : given;
}

// The part of a document that one call gets.
struct Excerpt {
  Excerpt(const papers::Document& document, std::size_t offset)
      : start(offset), whole(utf8::length(document.text)) {
    if (start > 0 && start >= whole)
      fail(Code::invalid_params, "`offset` is past the end: the text has {}.", count_of(whole, "character"));
    const std::string_view rest =
        std::string_view(document.text).substr(utf8::prefix(document.text, start).size());
    text = utf8::prefix(rest, kMostCharacters);
    end = start + utf8::length(text);
    if (end < whole)
      text += fmt::format("\n\n[{} left out. Call again with offset {}.]", count_of(whole - end, "character"),
                          end);
    if (!document.left_out.empty()) text += fmt::format("\n\n[{}]", document.left_out);
  }

  std::string extent() const {
    return end - start == whole ? fmt::format("All of it, {}", count_of(whole, "character"))
                                : fmt::format("Characters {} to {} of {}", start + 1, end, whole);
  }

  std::size_t start;
  std::size_t whole;
  std::size_t end;
  std::string text;
};

gate::Notice notice_of(const HeldFile& file, const papers::Paper& paper, const Excerpt& excerpt) {
  gate::Notice notice{
      .title = "Read a document",
      .target = file.path.filename(),
      .icon = "x-office-document",
      .facts = {{"In", file.path.parent_path()},
                {"Kind of paper", std::string(paper.kind ? papers::in_words(*paper.kind) : "Not recognised")},
                {"How much", excerpt.extent()},
                {"File size", size_text(file.facts.st_size)}},
      .note = "Its text goes wherever the agent sends its conversation."};
  std::string kinds;
  for (std::size_t left = paper.sensitive.size(); const numbers::Kind kind : paper.sensitive) {
    --left;
    kinds += fmt::format("{}{}", in_words(kind), left > 1 ? ", " : left == 1 ? " and " : "");
  }
  if (!kinds.empty()) notice.warnings.push_back(fmt::format("This document holds {}.", kinds));
  return notice;
}

gate::Plan plan_reading(const api::ReadDocument& request, gate::Inquiry& inquiry, const Access& access,
                        Reader& reader) {
  inquiry.target = numbers::mask_numbers(request.path);
  access.require(inquiry);
  const auto file = std::make_shared<HeldFile>(access.open(request.path));
  inquiry.target = numbers::mask_path(file->path);
  // Read before the card, so that the card describes the very text that is handed over.
  const papers::Document document = reader.read(*file, Purpose::reading, inquiry.stop);
  if (trim(document.text).empty()) fail(Code::failed, "No text was found in the file.");
  const Excerpt excerpt(document, request.offset);
  // The gate asks this anew whenever the rules change, so a card does not outlast the caller's Files.
  const auto setting = [&access, &session = inquiry.session] {
    access.recheck(session);
    return gate::Rule::ask;
  };
  return {.key_setting = setting,
          .notice = notice_of(*file, papers::recognise(document), excerpt),
          .audit = {{"offset", excerpt.start}, {"characters", excerpt.end - excerpt.start}},
          .recheck = [file] { file->recheck(); },
          .run = [text = excerpt.text](gate::Permit /*permit*/) { return api::Result{.text = text}; }};
}

}  // namespace

void add_tools(gate::Toolbox& toolbox, Keeper& keeper, Reader& reader) {
  const Access& access = keeper.access();
  add_free_read<api::SearchFiles>(toolbox, keeper,
                                  [&access](const Index& index, const api::SearchFiles& search) {
                                    return search_files(index, search, folder_filter(access, search.folder));
                                  });
  add_free_read<api::LifeAdmin>(toolbox, keeper, [](const Index& index, const api::LifeAdmin& request) {
    return life_admin(index, request, iso8601(date_now()).substr(0, 10));
  });
  add_free_read<api::Spending>(toolbox, keeper, spending);
  add_free_read<api::TaxPapers>(toolbox, keeper, tax_papers);
  add_files_tool<api::ReadDocument>(
      toolbox, keeper, [&access, &reader](const api::ReadDocument& request, gate::Inquiry& inquiry) {
        return plan_reading(request, inquiry, access, reader);
      });
}

}  // namespace deskgate::tools::files
