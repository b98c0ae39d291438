# The race preset compiles this file into the library. The target is here so that the linter finds it.
add_library(plain_threads OBJECT EXCLUDE_FROM_ALL plain_threads.cpp)
carom_compile_options(plain_threads)
target_link_libraries(plain_threads PRIVATE carom_internal)
