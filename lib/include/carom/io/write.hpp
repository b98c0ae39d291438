#pragma once

#include <filesystem>
#include <span>

#include "carom/balls.hpp"
#include "carom/pair.hpp"

// A name that ends in .npy gets a NumPy array; one that ends in .csv or .txt, or has no extension, gets CSV.
// Any other name, and any failure to write, throws Error. An existing file is replaced only by a whole one.
namespace carom::io {

/// Writes one row a ball, in the order given. CSV has the columns id,x,y,z,radius and whichever others the
/// balls have, in digits that read back to the same bits. An array is N x 4 float64: x, y, z, radius.
void write_balls(const std::filesystem::path& path, const Balls& balls);

/// Writes one row a pair: CSV with the columns i,j, or a P x 2 array of uint32.
void write_pairs(const std::filesystem::path& path, std::span<const Pair> pairs);

/// Throws the Error that writing to `path` would begin with, and changes nothing. Call it before long work.
void check_writable(const std::filesystem::path& path);

}  // namespace carom::io
