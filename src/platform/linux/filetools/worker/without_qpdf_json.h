// Clang cannot compile qpdf 11.3's JSON.hh as C++20. Nothing here uses it, so this stands in for it.
#pragma once

#define JSON_HH
class JSON;
