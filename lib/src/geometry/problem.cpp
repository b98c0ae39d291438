#include "geometry/problem.hpp"

#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom {
namespace {

template <class View, class Check>
void check_sets(const Problem<View>& problem, const Check& check) {
  if (problem.within_first) return check(problem.first);
  for (const auto& [name, set] : {std::pair("first", &problem.first), std::pair("second", &problem.second)}) {
    try {
      check(*set);
    } catch (const Error& error) {
      throw Error(std::string(name) + " set, " + error.what());
    }
  }
}

}  // namespace

void check_rows(const Problem<BallView>& problem) { check_sets(problem, check_balls); }
void check_rows(const Problem<BoxView>& problem) { check_sets(problem, check_boxes); }

}  // namespace carom
