#pragma once

#include <cmath>
#include <source_location>
#include <stdexcept>
#include <string>

inline void check(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds)
    throw std::logic_error(std::string(where.file_name()) + ':' + std::to_string(where.line()) + ": failed");
}

inline bool near(double value, double expected) { return std::abs(value - expected) < 1e-9; }

void use_searches();
void use_shapes();
void use_worlds();
void use_laws();
void use_experiments();
void use_measurements(const std::string& given, const std::string& scratch);
void use_files(const std::string& given, const std::string& scratch);
