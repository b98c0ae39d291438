#include "io/table/quantity.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "io/stream/fields.hpp"

namespace carom::io {
namespace {

/// For each quantity in order: its own name, then its other usual ones, as simplified() leaves them.
constexpr std::array<std::string_view, 22> kNames = {
    "x posx xpos positionx xposition centerx centrex xcenter cx xc xcoord coordx xcoordinate points0",
    "y posy ypos positiony yposition centery centrey ycenter cy yc ycoord coordy ycoordinate points1",
    "z posz zpos positionz zposition centerz centrez zcenter cz zc zcoord coordz zcoordinate points2",
    "radius r rad radii particleradius",
    "diameter d dia diam particlediameter",
    "vx velx velocityx xvelocity velocity0 v0 velox velocitiesx",
    "vy vely velocityy yvelocity velocity1 v1 veloy velocitiesy",
    "vz velz velocityz zvelocity velocity2 v2 veloz velocitiesz",
    "wx omegax spinx angularvelocityx omega0 angularvelocity0",
    "wy omegay spiny angularvelocityy omega1 angularvelocity1",
    "wz omegaz spinz angularvelocityz omega2 angularvelocity2",
    "mass m masses",
    "density rho",
    "xmin minx xlo xlow xlower lowerx",
    "ymin miny ylo ylow ylower lowery",
    "zmin minz zlo zlow zlower lowerz",
    "xmax maxx xhi xhigh xupper upperx",
    "ymax maxy yhi yhigh yupper uppery",
    "zmax maxz zhi zhigh zupper upperz",
    "id particleid ballid particleidentifier",
    "type particletype",
    "frozen",
};

/// In lower case, without the marks that join words.
std::string simplified(std::string_view name) {
  std::string simple;
  for (const char c : name) {
    if (std::string_view(" _-.:'").find(c) != std::string_view::npos) continue;
    simple += ascii_lower(c);
  }
  return simple;
}

}  // namespace

std::string_view name_of(Quantity quantity) {
  const std::string_view names = kNames[static_cast<std::size_t>(quantity)];
  return names.substr(0, names.find(' '));
}

std::optional<Quantity> quantity_named(std::string_view heading) {
  const std::string name = simplified(heading.substr(0, heading.find_first_of("([")));
  for (std::size_t k = 0; k < kNames.size(); ++k)
    if (std::ranges::count(split(kNames[k], kBlanks), name) > 0) return static_cast<Quantity>(k);
  return std::nullopt;
}

std::string_view unit_of(std::string_view heading) {
  const std::size_t open = heading.find_first_of("([");
  if (open == std::string_view::npos) return {};
  heading.remove_prefix(open + 1);
  return trim(heading.substr(0, heading.find_first_of(")]")));
}

}  // namespace carom::io
