// inspect paper FILE   the fields that the index would keep, as JSON
// inspect text FILE    the text that read_document would give
// inspect mask         each line of the input, with its sensitive numbers masked
#include <iostream>

#include "platform/linux/reader/document_reader.h"

int main(int count, char** given) {
  using namespace deskgate;
  using namespace deskgate::tools;
  try {
    const std::vector<std::string> words(given + 1, given + count);
    if (words == std::vector<std::string>{"mask"}) {
      for (std::string line; std::getline(std::cin, line);) std::cout << numbers::mask_numbers(line) << '\n';
      return 0;
    }
    if (words.size() != 2 || (words[0] != "paper" && words[0] != "text"))
      throw std::runtime_error("Usage: inspect paper FILE | text FILE | mask");
    const bool text = words[0] == "text";
    const papers::Document document =
        platform::DocumentReader().read(files::HeldFile::open(std::filesystem::canonical(words[1])),
                                        text ? files::Purpose::reading : files::Purpose::index, {});
    std::cout << (text ? document.text : to_text(to_json(papers::recognise(document))) + '\n');
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
