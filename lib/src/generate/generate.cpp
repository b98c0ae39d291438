#include "carom/generate.hpp"

#include <array>
#include <string>

#include "carom/error.hpp"
#include "generate/generate_share.hpp"
#include "generate/permutation.hpp"
#include "generate/recipes.hpp"
#include "geometry/limits.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/team.hpp"

namespace carom {
namespace {

/// About a tenth of a millisecond of work.
constexpr std::size_t kGeneratedRowsPerBlock = 4096;

std::vector<scenes::Recipe> all_recipes() {
  std::vector recipes(scenes::standard_recipes().begin(), scenes::standard_recipes().end());
  for (scenes::Recipe& recipe : recipes) recipe.kind.standard = true;
  recipes.insert(recipes.end(), scenes::hard_recipes().begin(), scenes::hard_recipes().end());
  return recipes;
}

scenes::Recipe find_recipe(std::string_view name) {
  std::string known;
  for (const scenes::Recipe& recipe : all_recipes()) {
    if (recipe.kind.name == name) return recipe;
    known.append(known.empty() ? "" : ", ").append(recipe.kind.name);
  }
  throw Error("there is no scene named \"" + std::string(name) + "\"; choose from " + known);
}

/// Touching new memory costs as much as placing the balls, so each column is a task.
Balls allocate_balls(std::size_t count, const parallel::Team& team) {
  Balls balls;
  const std::array columns{&balls.x, &balls.y, &balls.z, &balls.radius};
  team.for_each(columns.size(), [&](std::size_t column, std::size_t) { columns[column]->resize(count); });
  return balls;
}

}  // namespace

std::vector<SceneKind> scene_kinds() {
  std::vector<SceneKind> kinds;
  for (const scenes::Recipe& recipe : all_recipes()) kinds.push_back(recipe.kind);
  return kinds;
}

Balls generate(std::string_view name, std::size_t count, std::uint64_t seed) {
  return generate_share(name, count, seed, {});
}

Balls generate_share(std::string_view name, std::size_t count, std::uint64_t seed, parallel::Share share) {
  const parallel::StandardFloatMode mode;
  const scenes::Recipe recipe = find_recipe(name);
  if (count > kMostRows) {
    throw Error("cannot generate " + std::to_string(count) + " balls; the most is " +
                std::to_string(kMostRows));
  }
  if (count == 0) return {};

  const parallel::Team team;
  Balls balls = allocate_balls(share.size(count), team);
  const std::size_t first = share.first(count);
  const scenes::Placer place = recipe.plan(count, seed);
  const Permutation shuffled(count, Random(seed, scenes::kShuffleStream));
  team.for_each_block(balls.size(), kGeneratedRowsPerBlock,
                      [&](std::size_t begin, std::size_t end, std::size_t) {
                        for (std::size_t row = begin; row < end; ++row) {
                          const std::size_t index = recipe.shuffled ? shuffled[first + row] : first + row;
                          const scenes::Ball ball = place(index, Random(seed, index));
                          balls.x[row] = ball.center.x;
                          balls.y[row] = ball.center.y;
                          balls.z[row] = ball.center.z;
                          balls.radius[row] = ball.radius;
                        }
                      });
  return balls;
}

}  // namespace carom
