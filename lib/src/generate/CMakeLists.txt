target_sources(carom PRIVATE generate.cpp hard_recipes.cpp recipes.cpp)
