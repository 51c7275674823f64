// One table each, in language_NAME.cpp. A word that an earlier language has too need not be repeated.
#pragma once

#include "tools/papers/vocabulary.h"

namespace deskgate::tools::papers {

Language english();
Language german();
Language french();
Language spanish();
Language dutch();
Language italian();
Language polish();

}  // namespace deskgate::tools::papers
