#include "dynamics/state/contact_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "carom/error.hpp"

namespace carom::dynamics {
namespace {

using NamedVector = std::pair<std::string_view, Vec3 ContactState::*>;
constexpr std::array<NamedVector, 6> kStateVectors{{{ContactTable::kForce, &ContactState::force},
                                                    {ContactTable::kTorqueA, &ContactState::torque_a},
                                                    {ContactTable::kTorqueB, &ContactState::torque_b},
                                                    {ContactTable::kWallNormal, &ContactState::wall_normal},
                                                    {"sliding_spring", &ContactState::sliding_spring},
                                                    {"rolling_spring", &ContactState::rolling_spring}}};
constexpr std::string_view kSupport = "support";

}  // namespace

ContactTable ContactTable::of(const State& state) {
  const std::vector<ContactState>& contacts = state.contacts;
  ContactTable table;
  Column supports{std::string(kSupport), 1};
  for (const ContactState& contact : contacts) {
    table.keys.push_back(contact.key);
    supports.numbers.push_back(contact.support);
  }
  table.columns.push_back(std::move(supports));
  for (const auto& [name, member] : kStateVectors) {
    Column column{std::string(name), 3};
    for (const ContactState& contact : contacts) column.push_back(contact.*member);
    table.columns.push_back(std::move(column));
  }
  for (const auto& [name, numbers] : state.histories) {
    if (contacts.empty() || numbers.empty()) continue;
    if (numbers.size() % contacts.size() != 0)
      throw Error("the history " + name + " has " + std::to_string(numbers.size()) + " numbers for " +
                  std::to_string(contacts.size()) + " contacts");
    table.columns.push_back({name, numbers.size() / contacts.size(), numbers});
  }
  return table;
}

void ContactTable::give_to(State& state) const {
  std::vector<ContactState>& contacts = state.contacts;
  contacts.resize(keys.size());
  const Column* const supports = find(kSupport, 1);
  for (std::size_t k = 0; k < keys.size(); ++k)
    contacts[k] = {.key = keys[k], .support = supports != nullptr ? supports->numbers[k] : 0};
  for (const auto& [name, member] : kStateVectors) {
    const Column* const column = find(name, 3);
    for (std::size_t k = 0; column != nullptr && k < keys.size(); ++k)
      contacts[k].*member = column->vector(k);
  }
  state.histories.clear();
  for (const auto& [name, width, numbers] : columns) {
    const bool is_member = width == 3 ? std::ranges::count(kStateVectors, name, &NamedVector::first) > 0
                                      : width == 1 && name == kSupport;
    if (!is_member) state.histories.push_back({name, numbers});
  }
}

const ContactTable::Column* ContactTable::find(std::string_view name, std::size_t width) const {
  const auto found = std::ranges::find_if(
      columns, [&](const Column& column) { return column.name == name && column.width == width; });
  return found != columns.end() ? &*found : nullptr;
}

void ContactTable::check() const {
  constexpr std::uint32_t kMostSpots = 1U << 16;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const auto name = [=] { return "contact " + std::to_string(k); };
    if (keys[k].spot >= kMostSpots) throw Error(name() + " has a spot out of range");
    for (const Column& column : columns) {
      if (!std::ranges::all_of(column.row(k), [](double number) { return std::isfinite(number); }))
        throw Error(name() + " holds a number that is not finite");
    }
  }
}

void ContactTable::append(const ContactTable& more) {
  if (columns.empty()) {
    *this = more;
    return;
  }
  keys.insert(keys.end(), more.keys.begin(), more.keys.end());
  for (std::size_t k = 0; k < columns.size(); ++k)
    columns[k].numbers.insert(columns[k].numbers.end(), more.columns[k].numbers.begin(),
                              more.columns[k].numbers.end());
}

void ContactTable::sort() {
  if (std::ranges::is_sorted(keys)) return;
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return keys[k]; });
  std::ranges::sort(keys);
  for (Column& column : columns) {
    const Column unsorted = column;
    for (std::size_t k = 0; k < order.size(); ++k)
      std::ranges::copy(unsorted.row(order[k]), column.numbers.data() + k * column.width);
  }
}

void ContactTable::move_row(std::size_t from, std::size_t to) {
  if (from == to) return;
  keys[to] = keys[from];
  for (Column& column : columns)
    std::ranges::copy(column.row(from), column.numbers.data() + to * column.width);
}

void ContactTable::shorten(std::size_t rows) {
  keys.resize(rows);
  for (Column& column : columns) column.numbers.resize(rows * column.width);
}

}  // namespace carom::dynamics
