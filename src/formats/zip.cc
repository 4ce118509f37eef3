#include "formats/zip.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "base/fail.h"
#include "text/unicode.h"

namespace termwise {
namespace {

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

// libarchive converts members' names to and from the encoding of the thread's locale.
class Utf8Names {
 public:
  Utf8Names() = default;
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() {
    ::uselocale(previous_);
    if (locale_ != nullptr) ::freelocale(locale_);
  }

 private:
  locale_t locale_ = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t previous_ = ::uselocale(locale_);
};

std::string_view cause_of(const Archive& zip) {
  const char* cause = archive_error_string(zip.get());
  return trim(cause != nullptr ? cause : "it is damaged");
}

size_t index_of(const std::vector<ZipMember>& members, std::string_view member) {
  const std::string wanted = fold(member.substr(member.starts_with('/') ? 1 : 0));
  return std::ranges::find(members, wanted, [](const ZipMember& own) { return fold(own.name); }) -
         members.begin();
}

}  // namespace

std::vector<ZipMember> read_zip(std::string_view bytes, const std::string& name, std::string_view kind) {
  if (bytes.starts_with("\xD0\xCF\x11\xE0"))
    fail("{}: the file has a password or is in the format of Office 2003; save it as {}", name, kind);
  const Utf8Names names;
  std::vector<ZipMember> members;
  // The first pass unpacks nothing, and only adds up the sizes that the archive states.
  for (const bool unpacks : {false, true}) {
    const Archive zip(archive_read_new(), archive_read_free);
    const auto check = [&](bool worked) {
      if (!worked) fail("{}: cannot be read as {}: {}", name, kind, cause_of(zip));
    };
    archive_read_support_format_zip_seekable(zip.get());
    check(archive_read_open_memory(zip.get(), bytes.data(), bytes.size()) == ARCHIVE_OK);
    archive_entry* entry = nullptr;
    for (size_t total = 0, count = 1;; ++count) {
      const int status = archive_read_next_header(zip.get(), &entry);
      if (status == ARCHIVE_EOF) break;
      check(status == ARCHIVE_OK && archive_entry_pathname(entry) != nullptr);
      const auto size = static_cast<size_t>(archive_entry_size(entry));
      if (size > kLargestUnpacked - total)
        fail("{}: the archive unpacks to more than the limit of {} MiB", name, kLargestUnpacked >> 20);
      if (count > kMostZipMembers)
        fail("{}: the archive has more than the limit of {} members", name, kMostZipMembers);
      total += size;
      if (!unpacks || archive_entry_filetype(entry) == AE_IFDIR) continue;
      // One byte more shows a member that is larger than it says, and has the checksum verified.
      std::string& data = members.emplace_back(archive_entry_pathname(entry), std::string(size + 1, 0)).bytes;
      check(archive_read_data(zip.get(), data.data(), data.size()) == archive_entry_size(entry));
      data.pop_back();
    }
  }
  return members;
}

std::string write_zip(const std::vector<ZipMember>& members) {
  const Utf8Names names;
  std::string bytes;
  const Archive zip(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status < 0) fail("cannot write the archive: {}", cause_of(zip));
  };
  const auto append = [](archive*, void* out, const void* data, size_t size) -> la_ssize_t {
    static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_set_format_zip(zip.get()));
  check(archive_write_set_bytes_in_last_block(zip.get(), 1));
  check(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr));
  for (const ZipMember& member : members) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), member.name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), std::ssize(member.bytes));
    check(archive_write_header(zip.get(), entry.get()));
    check(archive_write_data(zip.get(), member.bytes.data(), member.bytes.size()));
  }
  check(archive_write_close(zip.get()));
  return bytes;
}

bool has_member(const std::vector<ZipMember>& members, std::string_view member) {
  return index_of(members, member) < members.size();
}

ZipMember& find_member(std::vector<ZipMember>& members, std::string_view member, const std::string& archive) {
  const size_t index = index_of(members, member);
  if (index == members.size()) fail("{}: the archive lacks its member {}", archive, member);
  return members[index];
}

}  // namespace termwise
