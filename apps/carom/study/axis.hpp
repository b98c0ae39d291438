#pragma once

#include <string>
#include <vector>

namespace carom::command {

/// A scale that covers some values, with round ticks.
class Axis {
 public:
  enum class Kind : unsigned char {
    linear,     ///< From zero.
    doublings,  ///< Logarithmic, with ticks at powers of two.
    decades,
    counts,  ///< Logarithmic, with ticks at the values themselves.
  };
  struct Tick {
    double value;
    /// Empty for one that has only a line.
    std::string label;
  };

  /// Values that a logarithmic scale cannot show are passed over.
  Axis(Kind kind, std::vector<double> values);

  bool can_show(double value) const { return kind_ == Kind::linear || value > 0; }
  /// From 0 at the low end to 1 at the high one.
  double share(double value) const;
  const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  double stretched(double value) const;
  void tick_evenly(double most);
  void tick_powers(double base, double least, double most);
  void tick_values(const std::vector<double>& ascending);

  Kind kind_;
  double low_ = 0;
  double high_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace carom::command
