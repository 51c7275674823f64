// From an index or a name to the element, as it is at this moment.
#pragma once

#include "api/apps.h"
#include "tools/apps/visit.h"

namespace deskgate::apps {

// A field and a column header may have one name. Only the field can be meant for a value.
enum class Purpose { pointing, value };

// Throws stale for an index, and not_found or invalid_params for a name.
Found locate(Visit& visit, const api::Target& target, Purpose purpose = Purpose::pointing);

// As `locate` for a value. While a batch only writes fields, each is looked at alone, not with its window.
Found locate_to_set(Visit& visit, const api::Target& target);

// Throws unless an action may be aimed at the element.
void require_operable(const Found& found);

// The element in a fresh look. Throws stale if it has gone, or has become something else.
Found still(Visit& visit, const Found& found);

// As in `button "Save"`.
std::string mention(const Found& found);

}  // namespace deskgate::apps
