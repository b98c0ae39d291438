target_sources(carom_objects PRIVATE flight.cpp flight_to_triangle.cpp near_order.cpp ray.cpp)
