target_sources(
  carom
  PRIVATE admission.cpp
          ball_store.cpp
          candidate_list.cpp
          clock.cpp
          exact_sum.cpp
          integrator.cpp
          kept_tree.cpp
          live_contacts.cpp
          measures.cpp
          neighborhood.cpp
          reflect.cpp
          skin.cpp
          slot_order.cpp
          walls.cpp
          world.cpp)
