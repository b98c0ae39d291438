// For libFuzzer: the settings of a checkpoint, then a line feed, and then edits of its numbers. Any must give
// a world or an Error. HDF5 itself is not ours to fuzz, and all of its bytes are under checksums.
#include <algorithm>

#include "carom/world.hpp"
#include "harness.hpp"
#include "io/checkpoint/migration.hpp"
#include "io/checkpoint/settings.hpp"

namespace {

using namespace carom;

/// Loose balls and a clump, which touch each other and a floor.
State usual_state() {
  World world(
      {.law = Hooke{.kn = 100, .kt = 30, .friction = 0.5}, .walls = {{Plane{{}, {0, 0, 1}}}}, .threads = 1});
  world.add({.x = {1, 1.9, 2.8, 3.3},
             .y = {1, 1, 1, 1},
             .z = {0.49, 0.5, 0.5, 0.6},
             .radius = {0.5, 0.5, 0.5, 0.4},
             .clump = {0, 0, 3, 3}});
  world.step(2);
  return world.state();
}

/// Every number of the datasets, as its bytes.
std::vector<std::span<std::byte>> numbers_of(State& state) {
  std::vector<std::span<std::byte>> parts;
  const auto offer = [&](auto&... numbers) {
    (parts.push_back(std::as_writable_bytes(std::span(&numbers, 1))), ...);
  };
  Balls& balls = state.balls;
  for (std::size_t row = 0; row < balls.size(); ++row)
    offer(balls.x[row], balls.z[row], balls.radius[row], balls.vx[row], balls.wy[row], balls.mass[row],
          balls.id[row], balls.type[row], balls.frozen[row], balls.clump[row], state.clump_offsets[row]);
  for (ContactState& contact : state.contacts)
    offer(contact.key.a, contact.key.b, contact.key.spot, contact.force, contact.sliding_spring,
          contact.wall_normal);
  for (HalfStep& half : state.half_steps) offer(half.id, half.load, half.terms, half.velocity);
  for (ClumpState& clump : state.clumps) offer(clump);
  return parts;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const State usual = usual_state();
  const std::string settings(bytes, std::find(bytes, bytes + size, '\n'));
  fuzz::allowing_refusal([&] {
    io::Checkpoint saved;
    io::SceneRecord record;
    io::read_settings(settings, saved.options, saved.state, record);
    io::migrate(saved, record, 1 + size % 2);
    State& state = saved.state;
    std::tie(state.balls, state.contacts, state.half_steps, state.clumps, state.clump_offsets) =
        std::tie(usual.balls, usual.contacts, usual.half_steps, usual.clumps, usual.clump_offsets);
    const std::vector<std::span<std::byte>> numbers = numbers_of(state);
    for (std::size_t k = settings.size() + 1; k + 2 < size; k += 3) {
      const std::span<std::byte> number = numbers[bytes[k] % numbers.size()];
      number[bytes[k + 1] % number.size()] = std::byte{bytes[k + 2]};
    }
    saved.options.threads = 1;
    World world(saved.options);
    world.restore(state);
    world.state();
  });
  return 0;
}
