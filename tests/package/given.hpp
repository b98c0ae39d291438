// What the samples of the manual take for granted.
#include <carom/carom.hpp>
#include <carom/io/checkpoint.hpp>
#include <carom/io/read.hpp>
#include <carom/io/scene.hpp>
#include <carom/io/write.hpp>
#include <cstdio>

std::vector<double> x{0, 0.9, 5}, y{0, 0, 0}, z{0, 0, 0}, radius{0.5, 0.5, 0.5};
carom::Balls balls{.x = x, .y = y, .z = z, .radius = radius};
carom::Vec3 eye{-9, 0, 0}, target{9, 0, 0}, velocity{1, 0, 0};
carom::Sphere arrow{eye, 0.1};
std::vector<carom::Vec3> points{eye, target};
carom::Id self = 0;
double dt = 0.1;
int steps = 2;

void add_force_if_touching(std::size_t /*i*/, std::size_t /*j*/) {}
void integrate() {}
