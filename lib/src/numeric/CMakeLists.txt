target_sources(
  carom_objects
  PRIVATE exact_sum.cpp
          portable_math.cpp)
