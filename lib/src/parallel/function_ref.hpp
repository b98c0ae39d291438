#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace carom::parallel {

template <class Signature>
class FunctionRef;

/// A borrowed callable. Unlike std::function it never allocates, which matters in loops of microseconds.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Callable>
    requires(!std::same_as<Callable, FunctionRef> && std::invocable<const Callable&, Args...>)
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Args... args) -> Result {
          return (*static_cast<const Callable*>(erased))(std::forward<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace carom::parallel
