target_sources(
  carom_objects
  PRIVATE ambient.cpp
          beams.cpp
          custom.cpp
          granular.cpp
          granular_model.cpp
          impulse/impulse.cpp
          impulse/kernel.cpp
          impulse/schedule.cpp
          impulse/shifts.cpp
          impulse/solver.cpp
          impulse/sweeps.cpp
          materials.cpp
          reflect.cpp)
