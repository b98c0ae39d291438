#pragma once

#include <set>
#include <string>
#include <vector>

#include "carom/world.hpp"
#include "dynamics/observe/warnings.hpp"

namespace carom::command {

/// Prints each kind of warning when it is first seen. It looks at fixed steps, so a run always warns alike.
class Warner {
 public:
  /// Looking costs about a step.
  static constexpr std::uint64_t kStepsBetweenLooks = 200;

  void look(const World& world);

  /// All that it has printed.
  const std::vector<std::string>& sentences() const { return sentences_; }

  /// Throws Error if, at the latest look, a pour had failed to deliver. One that is only behind may still
  /// catch up in a run that can go on.
  void check_pours(bool run_can_go_on) const;

 private:
  std::vector<dynamics::Warning> latest_;
  std::set<std::pair<dynamics::Warning::Kind, std::size_t>> seen_;
  std::vector<std::string> sentences_;
};

}  // namespace carom::command
