// A user's law, behind the interface of the built-in ones.
#include <cstring>
#include <numbers>
#include <set>

#include "carom/error.hpp"
#include "dynamics/state/contact_table.hpp"
#include "geometry/limits.hpp"
#include "laws/contact_law.hpp"

namespace carom {

CustomLaw::~CustomLaw() = default;

namespace laws {
namespace {

class AbsentLaw final : public CustomLaw {
 public:
  explicit AbsentLaw(std::string name) : name_(std::move(name)) {}

  std::string name() const override { return name_; }
  std::vector<HistoryField> history_fields() const override {
    throw Error("this run used the custom law \"" + name_ +
                "\", which a file cannot hold; resume it from C++, and give that law");
  }
  double stiffness(double /*reduced_radius*/) const override { return 0; }
  void evaluate(ContactBatch& /*batch*/) const override {}

 private:
  std::string name_;
};

void check_fields(const std::vector<HistoryField>& fields) {
  using dynamics::ContactTable;
  constexpr std::size_t kMostNumbers = 256;
  std::set<std::string_view> taken{"key", ContactTable::kForce, ContactTable::kTorqueA,
                                   ContactTable::kTorqueB, ContactTable::kWallNormal};
  const auto is_letter = [](char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  std::size_t numbers = 0;
  for (const auto& [name, width] : fields) {
    if (name.empty() || !std::ranges::all_of(name, is_letter) || !taken.insert(name).second)
      throw Error("the history field \"" + name +
                  "\" needs a name of its own, of small letters, digits and underscores");
    if (width == 0 || width > kMostNumbers - numbers)
      throw Error("a history field has at least 1 number, and all together at most 256");
    numbers += width;
  }
}

class UsersLaw final : public ForceLaw {
 public:
  UsersLaw(std::shared_ptr<const CustomLaw> law, const Materials& materials)
      : law_(std::move(law)), fields_(law_->history_fields()), has_several_materials_(materials.size() > 1) {
    check_fields(fields_);
    for (const HistoryField& field : fields_) names_.push_back({field.name, field.width});
  }

  std::vector<FieldName> history_fields() const override { return names_; }
  Needs needs() const override { return {.padding = true}; }
  void check_ball(std::size_t row, double radius, double mass) const override {
    check_inertia(row, radius, mass);
  }

  double reach(double radius) const override {
    const double gap = law_->reach(radius);
    check_length("the custom law's reach", gap);
    return gap;
  }

  void evaluate(LawBatch& batch) const override {
    for (VectorColumns* result : {&batch.force, &batch.torque_a, &batch.torque_b})
      std::memset(static_cast<void*>(result), 0, sizeof *result);
    if (!has_several_materials_) batch.material_pair.fill(0);
    law_->evaluate(batch);
  }

  bool lasts(const Approach& approach, double time) const override {
    return time <= half_period(approach.reduced_mass, approach.reduced_radius);
  }

  double contact_time(std::size_t /*material_a*/, std::size_t /*material_b*/, const GrainExtremes& grains,
                      double /*speed*/) const override {
    return half_period(0.5 * grains.least_mass, grains.most_radius);
  }

  double elastic_energy(const SettledContact& contact) const override {
    std::vector<double> history(width_of(names_));
    for (std::size_t k = 0; k < history.size(); ++k) history[k] = contact.history[k];
    return law_->energy(contact.overlap.depth, contact.reduced_radius, history);
  }

 private:
  double half_period(double mass, double radius) const {
    const double stiffness = law_->stiffness(radius);
    check_length("the custom law's stiffness", stiffness);
    if (stiffness == 0 && radius > 0) throw Error("the custom law's stiffness is 0; it must be positive");
    return std::numbers::pi * std::sqrt(mass / stiffness);
  }

  std::shared_ptr<const CustomLaw> law_;
  std::vector<HistoryField> fields_;
  std::vector<FieldName> names_;
  bool has_several_materials_;
};

}  // namespace

std::shared_ptr<const CustomLaw> absent_law(std::string name) {
  return std::make_shared<AbsentLaw>(std::move(name));
}

std::unique_ptr<ContactLaw> make_custom_law(const WorldOptions& options, const Materials& materials) {
  const auto* const usual = std::get_if<Impulse>(&options.law);
  if (usual == nullptr || usual->restitution != Impulse().restitution || usual->friction != 0)
    throw Error("law is given, and so is custom_law; give one or the other");
  materials.refuse(
      {"youngs_modulus", "restitution", "friction", "rolling_friction", "twisting_friction", "surface_energy",
       "cohesion_energy_density", "surface_tension", "bridge_volume", "contact_angle"},
      "a built-in law; a custom law keeps its own constants");
  return std::make_unique<UsersLaw>(options.custom_law, materials);
}

}  // namespace laws
}  // namespace carom
