#include "io/formats/frame_title.hpp"

#include <fmt/format.h>

#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

constexpr std::string_view kRaisedIds = "ids raised by 1";
constexpr std::string_view kRaisedTypes = "types raised by 1";

}  // namespace

FrameTitle FrameTitle::parse(std::string_view line) {
  FrameTitle title;
  if (!line.starts_with("carom,")) return title;
  for (const std::string_view part : split(line, ',')) {
    if (part.starts_with("step ")) title.step = parse_whole(part.substr(5));
    if (part.starts_with("time ")) title.time = parse_number(part.substr(5));
    title.numbering.raises_ids |= part == kRaisedIds;
    title.numbering.raises_types |= part == kRaisedTypes;
  }
  return title;
}

std::string FrameTitle::text() const {
  std::string line = fmt::format("carom, step {}, time {}", step.value_or(0), time.value_or(0));
  if (numbering.raises_ids) line.append(", ").append(kRaisedIds);
  if (numbering.raises_types) line.append(", ").append(kRaisedTypes);
  return line;
}

}  // namespace carom::io
