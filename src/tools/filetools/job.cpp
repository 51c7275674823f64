#include "tools/filetools/job.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace deskgate::tools::filetools {

std::string Job::encode() const {
  json::array listed;
  for (const Source& source : sources) {
    listed.push_back({source.path.string(), source.name, source.folder, source.bytes, source.stamp});
  }
  return json::serialize(json::object{{"tool", name_of(tool)},
                                      {"options", options},
                                      {"sources", std::move(listed)},
                                      {"results", results.string()},
                                      {"scratch", scratch.string()},
                                      {"lanes", lanes}});
}

Job Job::decode(std::string_view text) {
  json::parse_options as_bytes;
  as_bytes.allow_invalid_utf8 = true;
  const json::value all = json::parse(text, {}, as_bytes);
  const auto string = [](const json::value& value) { return std::string(value.as_string()); };
  Job job{.tool = named<api::FileTool>(all.at("tool").as_string()).value(),
          .options = all.at("options").as_object(),
          .results = string(all.at("results")),
          .scratch = string(all.at("scratch")),
          .lanes = all.at("lanes").to_number<std::size_t>()};
  for (const json::value& row : all.at("sources").as_array()) {
    job.sources.push_back({string(row.at(0)), string(row.at(1)), row.at(2).as_bool(),
                           row.at(3).to_number<std::uint64_t>(), string(row.at(4))});
  }
  return job;
}

}  // namespace deskgate::tools::filetools
