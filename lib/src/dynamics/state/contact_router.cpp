#include "dynamics/state/contact_router.hpp"

#include <algorithm>
#include <bit>

#include "numeric/mix.hpp"

namespace carom::dynamics {
namespace {

using Words = std::vector<std::uint64_t>;

/// A letter is the id of the ball that it is for, the contact's key, and its numbers.
constexpr std::size_t kWordsBeforeNumbers = 5;

void write_letter(Id to, const ContactTable& contacts, std::size_t row, Words& words) {
  const auto& [a, with_wall, b, spot] = contacts.keys[row];
  words.insert(words.end(), {to, a, with_wall ? 1U : 0U, b, spot});
  for (const ContactTable::Column& column : contacts.columns) {
    for (const double number : column.row(row)) words.push_back(std::bit_cast<std::uint64_t>(number));
  }
}

void read_letter(const std::uint64_t* word, ContactTable& contacts) {
  contacts.keys.push_back({word[1], word[2] != 0, word[3], static_cast<std::uint32_t>(word[4])});
  word += kWordsBeforeNumbers;
  for (ContactTable::Column& column : contacts.columns) {
    for (std::size_t k = 0; k < column.width; ++k) column.numbers.push_back(std::bit_cast<double>(*word++));
  }
}

}  // namespace

ContactRouter::ContactRouter(const BallStore& balls, parallel::Peers& peers) : peers_(peers) {
  if (peers.is_alone()) return;
  const parallel::Share share = peers.share();
  std::vector<std::vector<Address>> by_keeper(share.of);
  for (std::size_t slot = 0; slot < balls.size(); ++slot)
    by_keeper[mix(balls.id[slot]) % share.of].push_back({balls.id[slot], share.number});
  addresses_ = peers.delivered(std::move(by_keeper));
  std::ranges::sort(addresses_, {}, &Address::id);
}

ContactTable ContactRouter::routed(ContactTable contacts) const {
  if (peers_.is_alone()) return contacts;
  const std::size_t processes = peers_.share().of;
  std::vector<Words> by_keeper(processes);
  for (std::size_t row = 0; row < contacts.keys.size(); ++row) {
    const ContactKey& key = contacts.keys[row];
    write_letter(key.a, contacts, row, by_keeper[mix(key.a) % processes]);
    if (!key.with_wall) write_letter(key.b, contacts, row, by_keeper[mix(key.b) % processes]);
  }
  std::size_t length = kWordsBeforeNumbers;
  for (const ContactTable::Column& column : contacts.columns) length += column.width;

  std::vector<Words> by_owner(processes);
  const Words kept = peers_.delivered(std::move(by_keeper));
  for (const std::uint64_t* letter = kept.data(); letter != kept.data() + kept.size(); letter += length) {
    for (const Address& address : std::ranges::equal_range(addresses_, *letter, {}, &Address::id))
      by_owner[address.process].insert(by_owner[address.process].end(), letter, letter + length);
  }

  contacts.erase_if([](const ContactKey&) { return true; });
  const Words own = peers_.delivered(std::move(by_owner));
  for (std::size_t at = 0; at < own.size(); at += length) read_letter(&own[at], contacts);
  return contacts;
}

}  // namespace carom::dynamics
