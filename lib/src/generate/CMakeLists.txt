target_sources(carom_objects PRIVATE generate.cpp hard_recipes.cpp recipes.cpp)
