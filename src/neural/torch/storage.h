// Reading and writing the plain files of a job's folder.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace termwise::libtorch {

using Path = std::filesystem::path;
using Bytes = std::span<std::byte>;

// The parts, one after another. The file is replaced in one step, once all is on the disk.
void write_parts(const Path& path, const std::vector<Bytes>& parts);
// Throws unless the file is as long as the parts.
void read_parts(const Path& path, const std::vector<Bytes>& parts);

}  // namespace termwise::libtorch
