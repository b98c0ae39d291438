target_sources(
  carom_objects
  PRIVATE ambient.cpp
          beams.cpp
          custom.cpp
          granular.cpp
          granular_model.cpp
          impulse.cpp
          impulse_schedule.cpp
          impulse_shifts.cpp
          impulse_solver.cpp
          impulse_sweeps.cpp
          materials.cpp
          reflect.cpp)
