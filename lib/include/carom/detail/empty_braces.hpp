#pragma once

namespace carom::detail {

/// A parameter that takes `{}` better than a class does, and takes nothing else. As an overload it settles
/// what empty braces mean, where they could be default options or a moved object. Beside an id it makes them
/// an error, where they would be id 0.
enum class EmptyBraces : unsigned char {};

}  // namespace carom::detail
