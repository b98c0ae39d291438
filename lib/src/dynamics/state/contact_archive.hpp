#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "carom/state.hpp"
#include "parallel/buffer.hpp"
#include "parallel/team.hpp"

namespace carom::dynamics {

/// Whether a contact has one of some balls in it.
class InvolvesAnyOf {
 public:
  explicit InvolvesAnyOf(std::span<const Id> ids) : ids_(ids.begin(), ids.end()) { std::ranges::sort(ids_); }

  bool operator()(const ContactKey& key) const {
    return std::ranges::binary_search(ids_, key.a) ||
           (!key.with_wall && std::ranges::binary_search(ids_, key.b));
  }

 private:
  std::vector<Id> ids_;
};

/// The contacts' states by the ids of their balls, while slots and patches are being made anew.
class ContactArchive {
 public:
  /// Room for `count` states with different keys. Fill it, and then call index().
  std::span<ContactState> reset(std::size_t count) {
    states_.reset(count);
    return states_;
  }

  void index(const parallel::Team& team);

  // After any of these but clear(), call index() again.
  void clear() { states_.clear(); }
  void append(std::span<const ContactState> states) {
    for (const ContactState& state : states) states_.push_back(state);
  }
  template <class Test>
  void erase_if(const Test& test) {
    states_.resize(states_.size() - std::ranges::remove_if(states_, test).size());
  }

  bool empty() const { return states_.empty(); }

  /// Null for a contact that is new.
  const ContactState* find(const ContactKey& key) const;

  /// Visits the states whose keys differ from `key` at most in their spot, in no order.
  template <class Visit>
  void for_each_spot(const ContactKey& key, const Visit& visit) const {
    if (states_.empty()) return;
    for (std::size_t place = first_place(key); table_[place] != 0;
         place = (place + 1) & (table_.size() - 1)) {
      const ContactState& state = states_[table_[place] - 1];
      if (state.key.a == key.a && state.key.with_wall == key.with_wall && state.key.b == key.b) visit(state);
    }
  }

  ContactArchive without_balls(std::span<const Id> gone, const parallel::Team& team) const;

 private:
  std::size_t first_place(const ContactKey& key) const;

  parallel::Buffer<ContactState> states_;
  /// Open addressing: one more than a place in `states_`, or 0.
  parallel::Buffer<std::uint32_t> table_;
};

}  // namespace carom::dynamics
