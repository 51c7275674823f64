#include "platform/linux/recordings/recordings.h"

#include "tools/system/shared/json_path.h"

namespace deskgate::platform {
namespace {

using namespace tools::system;

// `readings` has one {value, culprits} for each metric.
constexpr std::array kMigrations{R"sql(
  CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started INT NOT NULL,
    origin TEXT NOT NULL,
    seconds INT NOT NULL,
    course TEXT NOT NULL) STRICT;

  CREATE TABLE samples (
    recording INT NOT NULL REFERENCES recordings ON DELETE CASCADE,
    second INT NOT NULL,
    readings TEXT NOT NULL) STRICT;
  CREATE INDEX samples_in_order ON samples (recording, second);
)sql"};

Sample sample_in(const store::Row& row) {
  Sample sample{.second = row.integer(0)};
  const json::value readings = parse_json(row.text(1));
  for (std::size_t metric = 0; metric < sample.readings.size(); ++metric) {
    Reading& reading = sample.readings.at(metric);
    reading.value = number_at(readings, fmt::format("/{}/value", metric));
    for (const json::value& culprit : list_at(readings, fmt::format("/{}/culprits", metric))) {
      reading.culprits.push_back(
          {text_at(culprit, "/0"), number_at(culprit, "/1"), number_at(culprit, "/2")});
    }
  }
  return sample;
}

}  // namespace

Recordings::Recordings(const std::filesystem::path& file) : database_(file, kMigrations) {
  // A flush for each sample would be disk activity of the recording's own.
  database_.run("PRAGMA synchronous = NORMAL");
}

std::int64_t Recordings::begin(const Recording& recording) {
  return database_.number("INSERT INTO recordings VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                          {recording.started.time_since_epoch().count(), recording.origin,
                           recording.planned_seconds, name_of(recording.course)});
}

void Recordings::append(std::int64_t id, const Sample& sample) {
  json::array readings;
  for (const Reading& reading : sample.readings) {
    json::array culprits;
    for (const Culprit& culprit : reading.culprits)
      culprits.push_back(json::array{culprit.name, culprit.pid, culprit.amount});
    readings.push_back({{"value", reading.value}, {"culprits", culprits}});
  }
  database_.run("INSERT INTO samples VALUES (?, ?, ?)", {id, sample.second, to_text(readings)});
}

void Recordings::end(std::int64_t id, Course course) {
  database_.run("UPDATE recordings SET course = ? WHERE id = ?", {name_of(course), id});
}

void Recordings::erase(std::int64_t id) {
  database_.run("DELETE FROM recordings WHERE id = ?", {id});
}

std::vector<Recording> Recordings::list() {
  return database_.all(
      "SELECT id, started, origin, seconds, (SELECT max(second) FROM samples WHERE recording = id), course "
      "FROM recordings ORDER BY id DESC",
      {}, [](const store::Row& row) {
        return Recording{row.integer(0), Date(Date::duration(row.integer(1))),
                         row.text(2),    row.integer(3),
                         row.integer(4), row.word<Course>(5)};
      });
}

std::vector<Sample> Recordings::samples(std::int64_t id) {
  return database_.all("SELECT second, readings FROM samples WHERE recording = ? ORDER BY second, rowid",
                       {id}, sample_in);
}

}  // namespace deskgate::platform
