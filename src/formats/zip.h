// ZIP archives in memory, as Word and Excel files are.
#pragma once

#include <string>
#include <vector>

namespace termwise {

constexpr size_t kLargestUnpacked = size_t{512} << 20;
constexpr size_t kMostZipMembers = 10000;

struct ZipMember {
  std::string name;
  std::string bytes;
};

// `kind` says what the file should be, as "an XLSX workbook" does.
std::vector<ZipMember> read_zip(std::string_view bytes, const std::string& name, std::string_view kind);
std::string write_zip(const std::vector<ZipMember>& members);

// Names are compared as Office does: in any case, and with or without the first slash.
bool has_member(const std::vector<ZipMember>& members, std::string_view member);
// Throws if it is absent.
ZipMember& find_member(std::vector<ZipMember>& members, std::string_view member, const std::string& archive);

}  // namespace termwise
