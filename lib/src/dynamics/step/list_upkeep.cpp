// How an engine brings its list and its contacts up to date, for a step or for a look.
#include <algorithm>
#include <new>
#include <utility>

#include "dynamics/step/engine.hpp"
#include "parallel/meter.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {

void Engine::settle(bool with_loads) {
  if (with_loads ? has_loads_ : has_contacts_) return;
  update_list();
  const parallel::Stage stage("settle", &stats_.contact_seconds);
  recent_overlap_ =
      std::max(recent_overlap_, pass_.settle(surroundings(), with_loads, patches(), state_.balls));
  has_contacts_ = true;
  if (with_loads) load_bodies();
  has_loads_ = with_loads;
}

/// After the host's changes, which mostly need no rebuild.
void Engine::update_list() {
  if (has_contacts_) return;
  widen_reach();
  const BallStore& balls = state_.balls;
  const bool is_sparse = setup_.ranks->is_alone() && balls.vacancies > balls.size() / 8;
  if (list_.is_stale() || is_sparse) return rebuild(true);
  if (list_.patches().end() == balls.size()) return;

  const parallel::Stage stage("newcomers", &stats_.search_seconds);
  const std::size_t first = patches().size();
  if (!list_.take_newcomers(balls, setup_.team)) return rebuild(true);
  find_near_walls_and_outlets(first);
}

void Engine::widen_reach() {
  if (!new_radius_) return;
  const double reach = setup_.reach_for(setup_.ranks->most(*new_radius_));
  new_radius_.reset();
  if (reach <= setup_.reach) return;
  setup_.reach = reach;
  list_.make_stale();
}

void Engine::rebuild(bool keeps_pairs) {
  const parallel::Stage stage("rebuild", &stats_.search_seconds);
  count_departures();
  for (FlowMeter& meter : meters_) meter.forget_sides();
  // Until it ends, balls may be on their way between processes.
  const bool was_within_step = std::exchange(is_within_step_, true);
  list_.dissolve(keeps_pairs, state_.balls, state_.archive, *setup_.ranks, setup_.team);
  if (state_.cell) list_.set_domain(state_.cell->domain, *setup_.ranks);
  list_.rebuild(state_.balls, state_.archive, *setup_.ranks, setup_.team);
  is_within_step_ = was_within_step;
  find_near_walls_and_outlets(0);
  ++stats_.rebuilds;
}

/// For the patches from `first` on, which are new.
void Engine::find_near_walls_and_outlets(std::size_t first) try {
  walls_.find_near(patches(), first, state_.balls, list_.skin(), setup_.team);
  outlets_.find_near(patches(), first, state_.balls, list_.skin(), setup_.team);
  stats_.candidates = list_.candidate_count();
  stats_.skin = list_.skin();
} catch (const std::bad_alloc&) {
  list_.make_stale();
  throw;
}

ContactSet Engine::contacts() {
  check_idle();
  const parallel::Meter meter(stats_);
  settle(false);
  return as_last_found();
}

Balls Engine::copy_of_balls() {
  check_idle();
  const parallel::Stage stage("copy");
  const BallStore& balls = state_.balls;
  parallel::note_traffic([&] { return 3 * balls.size() * (sizeof(Sphere) + sizeof(Motion) + sizeof(Id)); });
  // A host that sets balls by id has paid for their order already.
  const bool is_indexed = balls.vacancies == 0 && slot_index_.is_up_to_date(balls);
  return is_indexed ? balls.copy(slot_index_.by_id(), setup_.team)
                    : balls.copy(balls.slots_by_id(setup_.team), setup_.team);
}

WorldView Engine::view() {
  check_idle();
  const BallStore& balls = state_.balls;
  if (balls.vacancies > 0) present_slots_ = balls.present_slots(setup_.team);
  return {{balls.sphere.data(), balls.motion.data(), balls.id.data(), balls.type.data(),
           balls.vacancies > 0 ? present_slots_.data() : nullptr,
           balls.member.empty() ? nullptr : balls.member.data()},
          state_.own_size(),
          state_.time()};
}

}  // namespace carom::dynamics
