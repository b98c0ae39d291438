target_sources(
  carom_objects
  PRIVATE target.cpp)
