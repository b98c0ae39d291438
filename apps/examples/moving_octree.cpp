// Keeps an octree up while two rows of balls pass through each other.

#include <carom/error.hpp>
#include <carom/octree.hpp>
#include <iostream>

int main() try {
  constexpr carom::Id kRow = 100;
  const auto center = [](carom::Id id, int frame) {
    const auto place = static_cast<double>(id % kRow);
    return id < kRow ? carom::Vec3{2 * place, frame - 3.0, 0} : carom::Vec3{2 * place, 3.0 - frame, 0};
  };

  carom::Octree tree;
  for (carom::Id id = 0; id < 2 * kRow; ++id) tree.insert(id, {center(id, 0), 0.5});

  for (int frame = 1; frame <= 5; ++frame) {
    for (carom::Id id = 0; id < 2 * kRow; ++id) {
      if (tree.contains(id)) tree.move(id, center(id, frame));
    }
    const auto pairs = tree.pairs();
    int cubes = 0;
    tree.visit_cubes([&](const carom::OctreeCube&) { ++cubes; });
    std::cout << "frame " << frame << ": " << tree.size() << " balls, " << pairs.size() << " pairs, " << cubes
              << " cubes\n";
    for (const auto [i, j] : pairs) tree.remove(j);  // The second ball of each collision bursts.
  }
} catch (const carom::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
