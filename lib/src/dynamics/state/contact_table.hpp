#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/state.hpp"

namespace carom::dynamics {

/// Contacts as named columns of numbers: what they did in the latest step, and whatever their law remembers.
/// It is the form in which they are saved and restored.
struct ContactTable {
  struct Column {
    std::string name;
    std::size_t width;
    std::vector<double> numbers{};

    std::span<const double> row(std::size_t k) const { return {numbers.data() + k * width, width}; }
    Vec3 vector(std::size_t k) const { return {numbers[3 * k], numbers[3 * k + 1], numbers[3 * k + 2]}; }
    void push_back(Vec3 v) { numbers.insert(numbers.end(), {v.x, v.y, v.z}); }
  };

  // The columns that every law has, with three numbers each.
  static constexpr std::string_view kForce = "force", kTorqueA = "torque_a", kTorqueB = "torque_b",
                                    kWallNormal = "wall_normal";

  /// From a state's `contacts` and `histories`, and back. Throws Error if their lengths do not fit.
  static ContactTable of(const State& state);
  void give_to(State& state) const;

  /// Null if there is none of that name and width.
  const Column* find(std::string_view name, std::size_t width) const;
  /// Throws Error for a number that is not finite, or a spot out of range.
  void check() const;

  /// `more` has the same columns, unless this has none yet.
  void append(const ContactTable& more);
  /// By key.
  void sort();

  template <class Test>
  void erase_if(const Test& test) {
    std::size_t kept = 0;
    for (std::size_t k = 0; k < keys.size(); ++k) {
      if (!test(keys[k])) move_row(k, kept++);
    }
    shorten(kept);
  }

  std::vector<ContactKey> keys{};
  std::vector<Column> columns{};

 private:
  void move_row(std::size_t from, std::size_t to);
  void shorten(std::size_t rows);
};

}  // namespace carom::dynamics
