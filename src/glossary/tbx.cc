#include "glossary/tbx.h"

#include <utility>

#include "base/strings.h"
#include "formats/file_languages.h"
#include "formats/xml.h"

namespace termwise {
namespace {

constexpr size_t kMostSynonyms = 100;

struct Designation {
  std::string text;
  std::string part_of_speech;
  Term::Status status = Term::Status::kAllowed;
};

// A data category is an attribute in one style, and an element's name in the other.
Designation read_designation(const XmlNode& term, TermFile& file) {
  Designation result{std::string(trim(term.all_text()))};
  term.parent->walk([&](const XmlNode& node) {
    const std::string category = fold(node.attribute("type").empty() ? node.name : node.attribute("type"));
    if (category == "partofspeech" || category == "part of speech")
      result.part_of_speech = trim(node.all_text());
    if (is_one_of(category, "administrativestatus normativeauthorization termstatus usagestatus status") &&
        result.status != Term::Status::kForbidden)
      result.status = file.status_of(node.all_text(), node.line).value_or(result.status);
    return true;
  });
  return result;
}

class Reader {
 public:
  Reader(const Path& path, const LanguagePair& languages)
      : bytes_(path), codes_(languages), file_{bytes_.name()} {}

  TermFile read() {
    const auto check_root = [&](const XmlNode& root) {
      if (!is_one_of(fold(root.name), "martif tbx"))
        fail("{}:{}: the file is not TBX: its root is <{}>", file_.name, root.line, root.name);
    };
    read_xml(bytes_, {{"termEntry", "conceptEntry"}, [&](const XmlNode& entry) { add(entry); }, check_root});
    if (first_line_ != 0 && (best_.source == 0 || best_.target == 0))
      codes_.fail_absent(file_.name, first_line_);
    return std::move(file_);
  }

 private:
  std::vector<Designation> designations(const XmlNode& entry, int FileLanguages::Fit::* side) {
    std::vector<Designation> found;
    for (int best = 1; const XmlNode& section : entry.children()) {
      const int fit =
          is_one_of(section.name, "langSet langSec") ? codes_.fit(section.attribute("lang")).*side : 0;
      if (fit < best) continue;
      if (std::exchange(best, fit) < fit) found.clear();
      best_.*side = fit;
      section.walk([&](const XmlNode& node) {
        if (node.name == "term") found.push_back(read_designation(node, file_));
        if (found.size() > kMostSynonyms)
          fail("{}:{}: the concept has more than the limit of {} terms in a language", file_.name, entry.line,
               kMostSynonyms);
        return true;
      });
    }
    std::erase_if(found, [](const Designation& term) { return term.text.empty(); });
    return found;
  }

  void add(const XmlNode& entry) {
    if (first_line_ == 0) first_line_ = entry.line;
    std::vector<Designation> sources = designations(entry, &FileLanguages::Fit::source);
    std::vector<Designation> targets = designations(entry, &FileLanguages::Fit::target);
    const std::vector<std::string_view> flags = split_any(entry.attribute("weblate-flags"), ", ");
    if (contains(flags, "read-only")) targets = sources;
    if (sources.empty()) sources.emplace_back();
    if (targets.empty()) targets.emplace_back();
    for (const Designation& source : sources) {
      for (const Designation& target : targets) {
        file_.add(
            {.source = source.text,
             .target = target.text,
             .part_of_speech = source.part_of_speech.empty() ? target.part_of_speech : source.part_of_speech,
             .status = contains(flags, "forbidden") ? Term::Status::kForbidden : target.status},
            entry.line);
      }
    }
  }

  ByteReader bytes_;
  FileLanguages codes_;
  TermFile file_;
  FileLanguages::Fit best_;  // 0 for a side that no entry has
  size_t first_line_ = 0;
};

}  // namespace

TermFile read_tbx(const Path& path, const LanguagePair& languages) { return Reader(path, languages).read(); }

}  // namespace termwise
