#pragma once

#include "tools/files/keeper.h"

namespace deskgate::tools::files {

// search_files, life_admin, spending, tax_papers and read_document.
void add_tools(gate::Toolbox& toolbox, Keeper& keeper, Reader& reader);

}  // namespace deskgate::tools::files
