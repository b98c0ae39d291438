// Lacey's mixing index, by number, for any number of types and for samples of unequal size.
#include <map>

#include "dynamics/probing/sparse_bins.hpp"

namespace carom::dynamics {
namespace {

struct TypeInSample {
  /// The sample's place along x, y and z, and the type.
  std::array<double, 4> key;
  double grains;

  void add(const TypeInSample& other) { grains += other.grains; }
  Vec3 sample() const { return {key[0], key[1], key[2]}; }
};

std::vector<TypeInSample> count_types(const SelectedBalls& selected, double width) {
  const BallStore& balls = selected.contacts.balls;
  return sparse_bins<TypeInSample>(selected, [&](const Patch& patch, std::vector<TypeInSample>& counts) {
    for (Slot slot = patch.begin; slot < patch.end; ++slot) {
      if (!balls.is_free_grain(slot)) continue;
      selected.selection.for_each_place(balls.grain_center(slot), balls.type[slot], [&](Vec3 place) {
        const auto [x, y, z] = (place - selected.selection.corner()) / width;
        counts.push_back(
            {{std::floor(x), std::floor(y), std::floor(z), static_cast<double>(balls.type[slot])}, 1});
      });
    }
  });
}

}  // namespace

// The variance between the samples is that of the whole less that within them. So the index is how often two
// grains of one sample differ, over how often they would if all were dealt out at random.
std::optional<double> mixing_index(const SelectedBalls& selected, std::optional<double> bin_size) {
  // Some thirty grains in each sample.
  const double width =
      bin_size ? *bin_size : (selected.setup.flatness.is_flat() ? 5.5 : 3) * bulk_of(selected).diameter;
  if (width == 0) return std::nullopt;
  const std::vector<TypeInSample> counts = count_types(selected, width);
  std::map<double, double> of_type;
  double grains = 0;
  double samples = 0;
  double within = 0;
  for (auto next = counts.begin(); next != counts.end(); ++samples) {
    double size = 0;
    double alike = 0;
    for (const Vec3 sample = next->sample(); next != counts.end() && next->sample() == sample; ++next) {
      size += next->grains;
      alike += next->grains * next->grains;
      of_type[next->key[3]] += next->grains;
    }
    grains += size;
    within += size - alike / size;
  }
  if (of_type.size() < 2 || samples < 2 || samples == grains) return std::nullopt;
  double whole = grains;
  for (const auto& [type, count] : of_type) whole -= count * count / grains;
  return (within / (grains - samples)) / (whole / (grains - 1));
}

}  // namespace carom::dynamics
