#pragma once

#include "carom/world_options.hpp"
#include "options/fields.hpp"
#include "options/ranges.hpp"

// Every option, with its name and range. A field that is added here is checked, read from scenes, saved in
// checkpoints and taken from Python.
namespace carom::options {

/// For a number that others are divided by.
inline void check_divisor(std::string_view name, double value) {
  check_positive(name, value);
  if (value < 1 / kLargestLength) refuse_number(name, value, "at least 1e-150");
}

inline constexpr Rules kNotNegative{.check = check_length};
inline constexpr Rules kPositive{.check = check_positive};
inline constexpr Rules kDivisor{.check = check_divisor};
inline constexpr Rules kRequired{.is_required = true};
inline constexpr Rules kElsewhere{.key = kNoKey};
inline constexpr Rules kTuning{.key = kNoKey, .is_tuning = true};

// Space
template <>
inline constexpr auto kDeclared<Quaternion> =
    declare("Quaternion", "", field("w", &Quaternion::w), field("x", &Quaternion::x),
            field("y", &Quaternion::y), field("z", &Quaternion::z));

template <>
inline constexpr auto kDeclared<Pose> =
    declare("Pose", "", field("position", &Pose::position), field("rotation", &Pose::rotation));

template <>
inline constexpr auto kDeclared<Domain> =
    declare("Domain", "", field("period", &Domain::period, kRequired), field("origin", &Domain::origin),
            field("xy", &Domain::xy), field("xz", &Domain::xz), field("yz", &Domain::yz),
            field("rotation", &Domain::rotation));

template <>
inline constexpr std::array<std::string_view, 4> kNamesOf<Flat>{"none", "xy", "xz", "yz"};

template <>
inline constexpr auto kDeclared<ShearRate> = declare(
    "ShearRate", "", field("xy", &ShearRate::xy), field("xz", &ShearRate::xz), field("yz", &ShearRate::yz));

template <>
inline constexpr auto kDeclared<CellMotion> =
    declare("CellMotion", "", field("strain_rate", &CellMotion::strain_rate),
            field("shear_rate", &CellMotion::shear_rate, {.has_own_table = true}),
            field("pressure", &CellMotion::pressure, kNotNegative),
            field("max_strain_rate", &CellMotion::max_strain_rate, kPositive));

// Shapes
template <>
inline constexpr auto kDeclared<Plane> = declare("Plane", "plane", field("point", &Plane::point, kRequired),
                                                 field("normal", &Plane::normal, kRequired));

template <>
inline constexpr auto kDeclared<Box> =
    declare("Box", "box", field("min", &Box::min, kRequired), field("max", &Box::max, kRequired));

template <>
inline constexpr auto kDeclared<Sphere> =
    declare("Sphere", "sphere", field("center", &Sphere::center, kRequired),
            field("radius", &Sphere::radius, {check_positive, true}));

template <>
inline constexpr auto kDeclared<Cylinder> = declare(
    "Cylinder", "cylinder", field("from", &Cylinder::from, kRequired), field("to", &Cylinder::to, kRequired),
    field("radius", &Cylinder::radius, {check_positive, true}), field("closed", &Cylinder::closed));

template <>
inline constexpr auto kDeclared<Cone> =
    declare("Cone", "cone", field("from", &Cone::from, kRequired), field("to", &Cone::to, kRequired),
            field("from_radius", &Cone::from_radius, {check_length, true}),
            field("to_radius", &Cone::to_radius, {check_length, true}), field("closed", &Cone::closed));

template <>
inline constexpr auto kDeclared<Mesh> =
    declare("Mesh", "mesh", field("triangles", &Mesh::triangles, {.key = "mesh"}),
            field("scale", &Mesh::scale, kPositive), field("pose", &Mesh::pose));

// Laws
template <>
inline constexpr std::array<std::string_view, 4> kNamesOf<Cohesion>{"none", "jkr", "sjkr", "liquid_bridge"};

template <>
inline constexpr auto kDeclared<Impulse> =
    declare("Impulse", "impulse", field("restitution", &Impulse::restitution, {check_restitution}),
            field("friction", &Impulse::friction, kNotNegative));

template <>
inline constexpr auto kDeclared<Reflect> = declare("Reflect", "reflect");

template <class Granular>
constexpr auto declare_granular(const char* type, const char* tag) {
  return declare(type, tag, field("kn", &Granular::kn, kNotNegative),
                 field("kt", &Granular::kt, kNotNegative), field("gamma_n", &Granular::gamma_n, kNotNegative),
                 field("gamma_t", &Granular::gamma_t, kNotNegative),
                 field("friction", &Granular::friction, kNotNegative),
                 field("rolling_friction", &Granular::rolling_friction, kNotNegative),
                 field("corrected_friction", &Granular::corrected_friction),
                 field("twisting_friction", &Granular::twisting_friction, kNotNegative),
                 field("cohesion", &Granular::cohesion));
}

template <>
inline constexpr auto kDeclared<Hooke> = declare_granular<Hooke>("Hooke", "hooke");

template <>
inline constexpr auto kDeclared<Hertz> = declare_granular<Hertz>("Hertz", "hertz");

/// A material and a pair of them have the same constants.
template <class Constants, class Types>
constexpr auto declare_constants(const char* type, Types types) {
  return declare(type, "", types, field("youngs_modulus", &Constants::youngs_modulus, kNotNegative),
                 field("poissons_ratio", &Constants::poissons_ratio, {check_poissons_ratio}),
                 field("restitution", &Constants::restitution, {check_restitution}),
                 field("friction", &Constants::friction, kNotNegative),
                 field("rolling_friction", &Constants::rolling_friction, kNotNegative),
                 field("twisting_friction", &Constants::twisting_friction, kNotNegative),
                 field("surface_energy", &Constants::surface_energy, kNotNegative),
                 field("cohesion_energy_density", &Constants::cohesion_energy_density, kNotNegative),
                 field("surface_tension", &Constants::surface_tension, kNotNegative),
                 field("bridge_volume", &Constants::bridge_volume, kNotNegative),
                 field("contact_angle", &Constants::contact_angle, {check_contact_angle}));
}

template <>
inline constexpr auto kDeclared<Material> =
    declare_constants<Material>("Material", field("type", &Material::type));

template <>
inline constexpr auto kDeclared<MaterialPair> =
    declare_constants<MaterialPair>("MaterialPair", field("types", &MaterialPair::types, kRequired));

template <>
inline constexpr auto kDeclared<Bonds> =
    declare("Bonds", "", field("gap", &Bonds::gap, kNotNegative),
            field("youngs_modulus", &Bonds::youngs_modulus, {check_positive, true}),
            field("tensile_strength", &Bonds::tensile_strength, {check_positive, true}),
            field("shear_strength", &Bonds::shear_strength, {check_positive, true}),
            field("poissons_ratio", &Bonds::poissons_ratio, {check_poissons_ratio}),
            field("radius_ratio", &Bonds::radius_ratio, kPositive),
            field("damping", &Bonds::damping, kNotNegative), field("types", &Bonds::types),
            field("pairs", &Bonds::pairs), field("start", &Bonds::start, {check_end_time}));

template <>
inline constexpr auto kDeclared<Fluid> =
    declare("Fluid", "", field("density", &Fluid::density, kNotNegative),
            field("viscosity", &Fluid::viscosity, kNotNegative), field("velocity", &Fluid::velocity));

template <>
inline constexpr auto kDeclared<Damping> =
    declare("Damping", "", field("viscous", &Damping::viscous, kNotNegative),
            field("local", &Damping::local, {check_local_damping}));

// Equipment
template <>
inline constexpr auto kDeclared<Oscillation> =
    declare("Oscillation", "", field("amplitude", &Oscillation::amplitude, kRequired),
            field("frequency", &Oscillation::frequency, {check_length, true}));

template <>
inline constexpr auto kDeclared<Keyframe> = declare(
    "Keyframe", "", field("time", &Keyframe::time, {check_length, true}), field("pose", &Keyframe::pose));

template <>
inline constexpr auto kDeclared<Servo> =
    declare("Servo", "", field("force", &Servo::force, kPositive), field("stress", &Servo::stress, kPositive),
            field("area", &Servo::area, kPositive), field("direction", &Servo::direction),
            field("max_speed", &Servo::max_speed, kPositive));

template <>
inline constexpr auto kDeclared<Wall> =
    declare("Wall", "", field("shape", &Wall::shape), field("type", &Wall::type),
            field("velocity", &Wall::velocity), field("spin", &Wall::spin), field("pivot", &Wall::pivot),
            field("start", &Wall::start, kNotNegative), field("stop", &Wall::stop, {check_end_time}),
            field("remove_at", &Wall::remove_at, {check_end_time}), field("name", &Wall::name),
            field("oscillation", &Wall::oscillation, {.has_own_table = true}), field("poses", &Wall::poses),
            field("surface_velocity", &Wall::surface_velocity), field("mass", &Wall::mass, kDivisor),
            field("free", &Wall::free), field("free_spin", &Wall::free_spin), field("force", &Wall::force),
            field("torque", &Wall::torque), field("inertia", &Wall::inertia), field("servo", &Wall::servo));

template <>
inline constexpr auto kDeclared<UniformSizes> = declare(
    "UniformSizes", "uniform", field("min_radius", &UniformSizes::min_radius, {check_positive, true, "min"}),
    field("max_radius", &UniformSizes::max_radius, {check_positive, true, "max"}));

template <>
inline constexpr auto kDeclared<LogNormalSizes> =
    declare("LogNormalSizes", "log_normal",
            field("median_radius", &LogNormalSizes::median_radius, {check_positive, true, "median"}),
            field("sigma", &LogNormalSizes::sigma, {check_positive, true}),
            field("min_radius", &LogNormalSizes::min_radius, {check_positive, false, "min"}),
            field("max_radius", &LogNormalSizes::max_radius, {check_positive, false, "max"}));

template <>
inline constexpr auto kDeclared<SieveSizes> =
    declare("SieveSizes", "sieve", field("diameters", &SieveSizes::diameters, kRequired),
            field("passing", &SieveSizes::passing, kRequired));

template <>
inline constexpr auto kDeclared<Grains> =
    declare("Grains", "", field("sizes", &Grains::sizes), field("density", &Grains::density, kPositive),
            field("type", &Grains::type), field("velocity", &Grains::velocity),
            field("velocity_spread", &Grains::velocity_spread, kNotNegative), field("seed", &Grains::seed),
            field("frozen", &Grains::frozen), field("clump", &Grains::clump));

template <>
inline constexpr auto kDeclared<Fill> =
    declare("Fill", "", field("region", &Fill::region), field("grains", &Fill::grains),
            field("count", &Fill::count), field("mass", &Fill::mass, kPositive),
            field("packing_fraction", &Fill::packing_fraction, {check_packing_fraction}));

template <>
inline constexpr auto kDeclared<Pour> =
    declare("Pour", "", field("region", &Pour::region), field("grains", &Pour::grains),
            field("rate", &Pour::rate, kPositive), field("mass_rate", &Pour::mass_rate, kPositive),
            field("count", &Pour::count), field("mass", &Pour::mass, kPositive),
            field("start", &Pour::start, kNotNegative), field("stop", &Pour::stop, {check_end_time}),
            field("interval", &Pour::interval, kPositive));

template <>
inline constexpr auto kDeclared<Outlet> = declare("Outlet", "", field("region", &Outlet::region));

// Measurements
template <>
inline constexpr std::array<std::string_view, 22> kNamesOf<Observable>{"balls",
                                                                       "kinetic_energy",
                                                                       "rotational_energy",
                                                                       "gravitational_energy",
                                                                       "elastic_energy",
                                                                       "momentum",
                                                                       "coordination_number",
                                                                       "volume",
                                                                       "packing_fraction",
                                                                       "stress",
                                                                       "deepest_overlap",
                                                                       "pressure",
                                                                       "mass",
                                                                       "center_of_mass",
                                                                       "fabric",
                                                                       "flow",
                                                                       "mixing_index",
                                                                       "heap_angle",
                                                                       "rest",
                                                                       "bonds",
                                                                       "wall_force",
                                                                       "wall_travel"};

template <>
inline constexpr auto kDeclared<Probe> =
    declare("Probe", "", field("name", &Probe::name), field("measure", &Probe::measure),
            field("region", &Probe::region), field("types", &Probe::types), field("plane", &Probe::plane),
            field("bin_size", &Probe::bin_size, kPositive));

template <>
inline constexpr auto kDeclared<Field> =
    declare("Field", "", field("name", &Field::name),
            field("box", &Field::box, {.is_required = true, .has_own_table = true}),
            field("bins", &Field::bins, kRequired), field("types", &Field::types),
            field("smoothing", &Field::smoothing, kPositive), field("every", &Field::every),
            field("start", &Field::start, kNotNegative), field("stop", &Field::stop, {check_end_time}),
            field("stage", &Field::stage));

// Stages
template <>
inline constexpr auto kDeclared<Condition> = declare(
    "Condition", "", field("measure", &Condition::measure, kRequired), field("below", &Condition::below),
    field("above", &Condition::above), field("wall", &Condition::wall));

template <>
inline constexpr auto kDeclared<Stage> = declare(
    "Stage", "", field("name", &Stage::name), field("duration", &Stage::duration, kNotNegative),
    field("steps", &Stage::steps), field("until", &Stage::until, kElsewhere),
    field("dt", &Stage::dt, kDivisor), field("gravity", &Stage::gravity),
    field("law", &Stage::law, kElsewhere), field("fluid", &Stage::fluid, kElsewhere),
    field("damping", &Stage::damping, kElsewhere), field("cell", &Stage::cell, kElsewhere),
    field("materials", &Stage::materials, kElsewhere),
    field("material_pairs", &Stage::material_pairs, kElsewhere), field("walls", &Stage::walls, kElsewhere),
    field("remove_walls", &Stage::remove_walls), field("fills", &Stage::fills, kElsewhere),
    field("bonds", &Stage::bonds, kElsewhere), field("pours", &Stage::pours, kElsewhere),
    field("outlets", &Stage::outlets, kElsewhere), field("stop_pours", &Stage::stop_pours));

// Wholes
template <>
inline constexpr auto kDeclared<WorldOptions> = declare(
    "WorldOptions", "", field("dt", &WorldOptions::dt, kDivisor), field("gravity", &WorldOptions::gravity),
    field("law", &WorldOptions::law, kElsewhere), field("materials", &WorldOptions::materials, kElsewhere),
    field("material_pairs", &WorldOptions::material_pairs, kElsewhere),
    field("bonds", &WorldOptions::bonds, kElsewhere), field("fluid", &WorldOptions::fluid, kElsewhere),
    field("damping", &WorldOptions::damping, kElsewhere), field("walls", &WorldOptions::walls, kElsewhere),
    field("pours", &WorldOptions::pours, kElsewhere), field("outlets", &WorldOptions::outlets, kElsewhere),
    field("stages", &WorldOptions::stages, kElsewhere), field("domain", &WorldOptions::domain, kElsewhere),
    field("cell", &WorldOptions::cell, kElsewhere), field("flat", &WorldOptions::flat),
    field("probes", &WorldOptions::probes, kElsewhere), field("fields", &WorldOptions::fields, kElsewhere),
    field("record_events", &WorldOptions::record_events, kElsewhere),
    field("skin", &WorldOptions::skin, {.check = check_length, .is_tuning = true}),
    field("method", &WorldOptions::method, kTuning), field("threads", &WorldOptions::threads, kTuning));

template <>
inline constexpr auto kDeclared<SearchOptions> =
    declare("SearchOptions", "", field("method", &SearchOptions::method, kTuning),
            field("strict", &SearchOptions::strict), field("margin", &SearchOptions::margin, kNotNegative),
            field("domain", &SearchOptions::domain), field("threads", &SearchOptions::threads, kTuning),
            field("max_pairs", &SearchOptions::max_pairs));

}  // namespace carom::options
