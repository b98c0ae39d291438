target_sources(
  carom_objects
  PRIVATE grain_supply.cpp
          placer.cpp
          region_shape.cpp
          size_distribution.cpp)
