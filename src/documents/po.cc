// PO and POT: each empty entry gets a fuzzy translation.
#include "formats/po.h"

#include <fmt/ranges.h>

#include "base/strings.h"
#include "documents/format_strings.h"
#include "documents/readers.h"
#include "formats/plural_forms.h"

namespace termwise::documents {
namespace {

// The characters that an entry's kind of format string writes twice, where they are text.
std::string_view marks_of(const PoEntry& entry) {
  for (const std::string& flag : entry.flags) {
    if (!flag.ends_with("-format")) continue;
    const std::string kind = flag.substr(0, flag.rfind('-'));
    if (is_one_of(kind, "c objc python php javascript java-printf perl ruby go awk tcl lua d elisp boost"))
      return "%";
    if (is_one_of(kind, "python-brace csharp rust c++")) return "{}";
    if (kind == "java") return "'";
  }
  return "";
}

std::string with_field(const std::string& header, std::string_view name, std::string_view value) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_any(header, "\n")) lines.emplace_back(line);
  const auto own = std::ranges::find_if(
      lines, [&](const std::string& line) { return fold(line).starts_with(fold(name) + ':'); });
  (own == lines.end() ? lines.emplace_back() : *own) = fmt::format("{}: {}", name, value);
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

class Reader {
 public:
  Reader(Patch& patch, Passages& passages)
      : patch_(patch), passages_(passages), entries_(parse_po(patch.file())) {}

  void read() {
    const auto header = std::ranges::find_if(entries_, &PoEntry::is_header);
    std::vector<const PoEntry*> open;
    for (const PoEntry& entry : entries_) {
      if (entry.is_header()) continue;
      const bool is_draft = !entry.is_empty() && contains(entry.flags, "fuzzy");
      if (is_draft && !passages_.redoes_drafts)
        passages_.leave("a fuzzy entry was left; --redo-drafts replaces it", entry.line);
      if (entry.is_empty() || (is_draft && passages_.redoes_drafts)) {
        open.push_back(&entry);
        continue;
      }
      has_translations_ = true;
      if (entry.plural_id && contains(entry.translations, "")) open.push_back(&entry);
    }
    const PluralForms forms = read_header(header == entries_.end() ? PoEntry() : *header);
    for (const PoEntry* entry : open) add(*entry, forms);
  }

 private:
  // Fills in the fields that say what language this is.
  PluralForms read_header(const PoEntry& header) {
    const std::string_view language = header.field("Language");
    const Language& target = passages_.languages.target;
    const bool retargets = passages_.check_languages(header.field("X-Source-Language"),
                                                     language.substr(0, language.find_first_of("@.")),
                                                     std::max<size_t>(header.line, 1));
    std::optional<PluralForms> forms = PluralForms::parse(header.field("Plural-Forms"));
    const std::string old = header.is_empty() ? "" : header.translations[0];
    std::string fields = old;
    if (retargets) fields = with_field(fields, "Language", replaced(target.standard_tag(), "-", "_"));
    if (header.field("Content-Type").find("charset=") == std::string_view::npos)
      fields = with_field(fields, "Content-Type", "text/plain; charset=UTF-8");
    const bool has_plurals =
        std::ranges::any_of(entries_, [](const PoEntry& entry) { return entry.plural_id.has_value(); });
    // A template's formula is for its source language.
    if (!forms || (retargets && !has_translations_)) {
      forms = PluralForms::of(target);
      if (has_plurals || !header.field("Plural-Forms").empty())
        fields = with_field(fields, "Plural-Forms", forms->field());
    }
    if (header.line == 0) {
      patch_.change({}, "msgid \"\"\n" + po_statement("msgstr", fields) + "\n\n");
    } else if (fields != old) {
      patch_.change(header.translations_span, po_statement("msgstr", fields));
    }
    return *forms;
  }

  Render add_form(const PoEntry& entry, const std::string& source, std::optional<size_t> count) {
    const Passage& passage =
        passages_.add_message(InlineText::of(source), {entry.line, entry.context.value_or("")}, count);
    return [&passage, source, marks = marks_of(entry)] {
      return with_marks_doubled(passage.write([](std::string_view text) { return std::string(text); }),
                                source, marks);
    };
  }

  void add(const PoEntry& entry, const PluralForms& forms) {
    // Sphinx joins the lines of prose, so only its listings have several.
    if (entry.id.starts_with(">>> ") || (entry.references.contains(".rst:") && contains(entry.id, '\n')))
      return passages_.leave("a listing of code was left", entry.line);
    if (!has_only_known_directives(entry.id, marks_of(entry)) ||
        !has_only_known_directives(entry.plural_id.value_or(""), marks_of(entry)))
      return passages_.leave("an entry was left, since it has a format directive that could be lost",
                             entry.line);
    const bool keeps_forms = !contains(entry.flags, "fuzzy") || !passages_.redoes_drafts;
    std::vector<std::pair<std::string, Render>> statements;
    if (!entry.plural_id) statements.emplace_back("msgstr", add_form(entry, entry.id, std::nullopt));
    for (size_t form = 0;
         entry.plural_id && form < std::max(forms.size(), entry.is_empty() ? 0 : entry.translations.size());
         ++form) {
      const std::string old = keeps_forms && form < entry.translations.size() ? entry.translations[form] : "";
      // A singular that serves 21 too needs its count, and "one file" has none.
      const bool is_singular = forms.sample(form) == 1 &&
                               (forms.form_of(21) != form || std::ranges::count(entry.id, '%') ==
                                                                 std::ranges::count(*entry.plural_id, '%'));
      statements.emplace_back(
          fmt::format("msgstr[{}]", form),
          old.empty() ? add_form(entry, is_singular ? entry.id : *entry.plural_id, forms.sample(form))
                      : [kept = old] { return kept; });
    }
    patch_.change(entry.translations_span, [statements, starts_line = entry.translations.empty(),
                                            wraps = !contains(entry.flags, "no-wrap")] {
      std::string text;
      for (const auto& [keyword, render] : statements) text += '\n' + po_statement(keyword, render(), wraps);
      return text.substr(starts_line ? 0 : 1);
    });
    if (!contains(entry.flags, "fuzzy"))
      patch_.change({entry.flags_at, entry.flags_at},
                    std::string(entry.has_flags_line ? " fuzzy," : "#, fuzzy\n"));
  }

  Patch& patch_;
  Passages& passages_;
  std::vector<PoEntry> entries_;
  bool has_translations_ = false;
};

}  // namespace

Render read_po(std::string bytes, Passages& passages) {
  return patched_by<Reader>(TextFile::declaring(std::move(bytes), passages.name, find_po_encoding), passages);
}

}  // namespace termwise::documents
