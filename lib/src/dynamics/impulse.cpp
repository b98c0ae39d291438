#include "carom/error.hpp"
#include "dynamics/contact_law.hpp"

namespace carom::dynamics {

std::unique_ptr<ContactLaw> make_law(const Impulse& /*law*/, const WorldOptions& /*options*/,
                                     const Materials& /*materials*/) {
  throw Error("the impulse law is not available");
}

}  // namespace carom::dynamics
