#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "carom/balls.hpp"
#include "carom/domain.hpp"
#include "carom/export.h"
#include "carom/live_contact.hpp"
#include "carom/options/bonds.hpp"
#include "carom/options/field.hpp"
#include "carom/pair.hpp"

// The extension chooses the format: .npy for a NumPy array, and .csv, .txt or none for CSV. Any other name,
// and any failure to write, throws Error. An existing file is replaced only by a whole one.
namespace carom::io {

/// Writes one row a ball, in the order given. It also takes the extensions of a Trajectory, and .data or .lmp
/// for a LAMMPS data file; those formats state the domain, step and time. Text has the columns
/// id,x,y,z,radius and whichever others the balls have, in digits that read back to the same bits. An array
/// is N x 4 float64: x, y, z, radius.
CAROM_API void write_balls(const std::filesystem::path& path, const Balls& balls, const Domain& domain = {},
                           std::uint64_t step = 0, double time = 0);

/// Writes one row a pair: a P x 2 array of uint32, or CSV with the columns i,j. Given the `ids` of the rows,
/// CSV also has id_i,id_j.
CAROM_API void write_pairs(const std::filesystem::path& path, std::span<const Pair> pairs,
                           std::span<const Id> ids = {});

/// Writes one row a contact: CSV, or an array with the same named fields.
CAROM_API void write_contacts(const std::filesystem::path& path, std::span<const LiveContact> contacts);

/// The same for bonds.
CAROM_API void write_bonds(const std::filesystem::path& path, std::span<const Bond> bonds);

/// Writes .csv with one row a bin, or a grid as .vtk.
CAROM_API void write_field(const std::filesystem::path& path, const FieldValues& field);

}  // namespace carom::io
