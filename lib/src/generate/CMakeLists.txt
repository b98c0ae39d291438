target_sources(carom PRIVATE generate.cpp recipes.cpp)
