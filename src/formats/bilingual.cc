#include "formats/bilingual.h"

#include "base/strings.h"
#include "formats/file_languages.h"
#include "formats/plural_forms.h"
#include "formats/po.h"
#include "formats/table.h"
#include "formats/xliff.h"
#include "formats/xml_inlines.h"

namespace termwise {
namespace {

class Reader {
 public:
  Reader(const Path& path, const LanguagePair& languages, const std::function<void(BilingualEntry&)>& visit)
      : bytes_(path), codes_(languages), visit_(visit) {}

  void read_xml() {
    const auto visit = [&](const XmlNode& unit) { unit.name == "tu" ? add_tmx(unit) : add_xliff(unit); };
    const auto check_root = [&](const XmlNode& root) {
      if (!is_one_of(root.name, "tmx xliff"))
        fail("{}:{}: the file is neither TMX nor XLIFF: its root is <{}>", bytes_.name(), root.line,
             root.name);
    };
    termwise::read_xml(bytes_, {{"tu", "trans-unit", "unit"}, visit, check_root});
    check_languages();
  }

  void read_po() {
    const std::vector<PoEntry> entries =
        parse_po(TextFile::declaring(bytes_.read_all(kLargestTable), bytes_.name(), find_po_encoding));
    const auto found = std::ranges::find_if(entries, &PoEntry::is_header);
    const PoEntry header = found == entries.end() ? PoEntry() : *found;
    const std::string_view language = header.field("Language");
    const FileDirection direction =
        codes_.direction(header.field("X-Source-Language"), language.substr(0, language.find_first_of("@.")));
    const std::optional<PluralForms> forms = PluralForms::parse(header.field("Plural-Forms"));
    for (const PoEntry& entry : entries) {
      const auto add_form = [&](const std::string& source, size_t form) {
        const std::string target = form < entry.translations.size() ? entry.translations[form] : "";
        add({InlineText::of(source), InlineText::of(target), entry.line, contains(entry.flags, "fuzzy")},
            direction);
      };
      if (entry.is_header()) continue;
      const size_t one = entry.plural_id && forms ? forms->form_of(1) : 0;
      const size_t many = forms ? forms->form_of(5) : std::max<size_t>(entry.translations.size(), 1) - 1;
      if (!entry.plural_id || one != many) add_form(entry.id, one);
      if (entry.plural_id) add_form(*entry.plural_id, many);
    }
    check_languages();
  }

 private:
  void add(BilingualEntry entry, FileDirection direction) {
    if (first_line_ == 0) first_line_ = entry.line;
    has_pair_ = has_pair_ || direction != FileDirection::kOther;
    if (direction == FileDirection::kReverse) std::swap(entry.source, entry.target);
    if (direction == FileDirection::kOther) entry.source = entry.target = {};
    visit_(entry);
  }

  void check_languages() const {
    if (first_line_ != 0 && !has_pair_) codes_.fail_absent(bytes_.name(), first_line_);
  }

  void add_tmx(const XmlNode& unit) {
    const XmlNode* source = nullptr;
    const XmlNode* target = nullptr;
    for (FileLanguages::Fit best; const XmlNode& variant : unit.children()) {
      const XmlNode* text = variant.name == "tuv" ? variant.child("seg") : nullptr;
      if (text == nullptr) continue;
      const FileLanguages::Fit fit = codes_.fit(variant.attribute("lang"));
      if (fit.source > best.source) best.source = fit.source, source = text;
      if (fit.target > best.target) best.target = fit.target, target = text;
    }
    if (source == nullptr || target == nullptr) return add({.line = unit.line}, FileDirection::kOther);
    add({read_inlines(*source), read_inlines(*target), unit.line}, FileDirection::kForward);
  }

  void add_xliff(const XmlNode& unit) {
    const auto [from, to] = xliff_languages(unit);
    for (const XliffSegment& segment : segments_of(unit, bytes_.name())) {
      if (!segment.is_translatable) continue;
      const bool has_target = segment.state != XliffSegment::State::kOpen;
      add({read_inlines(*segment.source), has_target ? read_inlines(*segment.target) : InlineText(),
           segment.source->line, segment.state == XliffSegment::State::kDraft},
          codes_.direction(from, to));
    }
  }

  ByteReader bytes_;
  FileLanguages codes_;
  const std::function<void(BilingualEntry&)>& visit_;
  size_t first_line_ = 0;
  bool has_pair_ = false;
};

}  // namespace

bool is_bilingual(const Path& path) {
  const std::string extension = extension_of(path);
  return is_one_of(extension, ".tmx .xlf .xml .po .pot") || extension.ends_with("xliff");
}

void read_bilingual(const Path& path, const LanguagePair& languages,
                    const std::function<void(BilingualEntry&)>& visit) {
  Reader reader(path, languages, visit);
  extension_of(path).starts_with(".po") ? reader.read_po() : reader.read_xml();
}

std::string read_finished(const Path& path, const LanguagePair& languages,
                          const std::function<void(BilingualEntry&)>& visit) {
  const auto is_empty = [](const InlineText& text) {
    return std::ranges::all_of(text.items, [](const Inline& item) { return trim(item.text).empty(); });
  };
  size_t read = 0;
  size_t drafts = 0;
  size_t empty = 0;
  read_bilingual(path, languages, [&](BilingualEntry& entry) {
    size_t& count = is_empty(entry.source) || is_empty(entry.target) ? empty : entry.is_draft ? drafts : read;
    ++count;
    if (&count == &read) visit(entry);
  });
  return fmt::format("{}: read {} pairs; left out {} fuzzy and {} empty", path.string(), read, drafts, empty);
}

}  // namespace termwise
