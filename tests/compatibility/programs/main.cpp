#include <iostream>

#include "check.hpp"

int main(int argc, char** argv) try {
  check(argc == 3);
  use_searches();
  use_shapes();
  use_worlds();
  use_laws();
  use_experiments();
  use_measurements(argv[1], argv[2]);
  use_files(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
