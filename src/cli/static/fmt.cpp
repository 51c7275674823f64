// Debian has no static fmt. This stands in for it: the build keeps the inline functions of its header.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
