#include "command_line.hpp"
#include "program.hpp"

int main(int argc, char** argv) {
  carom::command::Processes alone;
  return carom::command::run_program([&] { return carom::command::dispatch(argc, argv, alone); });
}
