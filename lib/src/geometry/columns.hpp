#pragma once

#include <numeric>
#include <utility>

#include "carom/balls.hpp"
#include "carom/error.hpp"
#include "parallel/share.hpp"

namespace carom {

/// `visit(name, member)` for each column of Balls, in the order of a state file.
template <class Visit>
void for_each_member(const Visit& visit) {
  visit("id", &Balls::id);
  for (const auto& [name, member] : {std::pair{"x", &Balls::x},
                                     {"y", &Balls::y},
                                     {"z", &Balls::z},
                                     {"radius", &Balls::radius},
                                     {"vx", &Balls::vx},
                                     {"vy", &Balls::vy},
                                     {"vz", &Balls::vz},
                                     {"wx", &Balls::wx},
                                     {"wy", &Balls::wy},
                                     {"wz", &Balls::wz},
                                     {"mass", &Balls::mass}})
    visit(name, member);
  visit("type", &Balls::type);
  visit("frozen", &Balls::frozen);
  visit("clump", &Balls::clump);
}

/// `visit(name, column)` for every column, even an empty one.
template <class AnyBalls, class Visit>
void for_each_named_column(AnyBalls& balls, const Visit& visit) {
  for_each_member([&](const char* name, auto member) { visit(name, balls.*member); });
}

/// The first id past `count` new ones. Throws Error where that would wrap around.
inline Id id_after(Id first, std::uint64_t count) {
  if (count > ~first) throw Error("there are no ids left for new balls");
  return first + count;
}

inline std::vector<Id> ids_from(Id first, std::size_t count) {
  std::vector<Id> ids(id_after(first, count) - first);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

/// Gives balls without ids the numbers from `first` on.
inline void number_from(Id first, Balls& balls) {
  if (balls.id.empty()) balls.id = ids_from(first, balls.size());
}

inline Balls share_of(const Balls& balls, parallel::Share share) {
  Balls part;
  for_each_member([&](const char*, auto member) {
    if ((balls.*member).empty()) return;
    const auto* first = (balls.*member).data() + share.first(balls.size());
    (part.*member).assign(first, first + share.size(balls.size()));
  });
  return part;
}

}  // namespace carom
