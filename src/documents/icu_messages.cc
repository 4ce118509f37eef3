#include "documents/icu_messages.h"

#include <fmt/ranges.h>

#include "base/strings.h"
#include "text/plurals.h"
#include "text/tags.h"

namespace termwise::documents {
namespace {

using Kind = MessagePart::Kind;

// Past this, a message keeps its shape. Each level of choices multiplies the branches.
constexpr size_t kMostBranches = 200;

bool is_choice(const MessagePart& part) { return !part.branches.empty(); }

class Splitter {
 public:
  Splitter(size_t codes, const std::vector<std::string>& categories, const AddBranch& add)
      : codes_(codes), categories_(categories), add_(add) {}

  Render message(const IcuMessage& parts, bool in_plural, std::optional<size_t> count) {
    const auto choice = std::ranges::find_if(parts, is_choice);
    const auto has_words = [](const MessagePart& part) {
      return part.kind == Kind::kText && any_char(part.text, is_word_char);
    };
    // Inside another choice, "#" would mean another number.
    if (may_grow() && std::ranges::count_if(parts, is_choice) == 1 && std::ranges::any_of(parts, has_words) &&
        !std::ranges::contains(parts, Kind::kCount, &MessagePart::kind)) {
      MessagePart whole = *choice;
      for (MessagePart::Branch& branch : whole.branches) {
        branch.message.insert(branch.message.begin(), parts.begin(), choice);
        branch.message.insert(branch.message.end(), choice + 1, parts.end());
      }
      return branches(whole);
    }
    std::string line;
    std::string count_code;
    std::vector<Render> atoms;
    for (const MessagePart& part : parts) {
      if (part.kind != Kind::kText)
        atoms.push_back(is_choice(part) ? branches(part) : [text = part.text] { return text; });
      const std::string spelled =
          part.kind == Kind::kText ? part.text : Code{TagKind::kAtom, codes_ + atoms.size()}.spelled();
      if (part.kind == Kind::kCount && count) count_code = spelled;
      line += spelled;
    }
    const Render translated = std::ranges::any_of(parts, has_words)
                                  ? add_(line, count_code, count.value_or(0))
                                  : [line] { return line; };
    return [translated, atoms, in_plural, codes = codes_] {
      return join(translated(), atoms, codes, in_plural);
    };
  }

 private:
  bool may_grow() const { return codes_ == 0 && branches_ < kMostBranches; }

  static std::string join(const std::string& text, const std::vector<Render>& atoms, size_t codes,
                          bool in_plural) {
    std::string result;
    size_t at = 0;
    for (const auto& [span, code] : find_codes(text)) {
      const bool is_own = code.number > codes && code.number <= codes + atoms.size();
      result += quoted_for_icu(Span{at, span.begin}.in(text), in_plural);
      result += is_own ? atoms[code.number - codes - 1]() : std::string(span.in(text));
      at = span.end;
    }
    return result + quoted_for_icu(std::string_view(text).substr(at), in_plural);
  }

  Render branches(MessagePart choice) {
    const bool in_plural = choice.kind == Kind::kPlural;
    // Ordinals have categories of their own.
    const bool counts = in_plural && !choice.text.contains("selectordinal");
    std::vector<MessagePart::Branch>& all = choice.branches;
    for (const char* category : {"zero", "one", "two", "few", "many"}) {
      const auto other = std::ranges::find(all, "other", &MessagePart::Branch::selector);
      const bool is_covered = category == std::string_view("one") &&
                              std::ranges::count(categories_, "one") == 1 &&
                              std::ranges::contains(all, "=1", &MessagePart::Branch::selector);
      if (counts && may_grow() && other != all.end() && sample_count(categories_, category) && !is_covered &&
          !std::ranges::contains(all, category, &MessagePart::Branch::selector))
        all.insert(other, {category, other->message});
    }
    branches_ += all.size();
    std::vector<std::pair<std::string, Render>> translated;
    for (const auto& [selector, parts] : all)
      translated.emplace_back(
          selector, message(parts, in_plural, counts ? sample_count(categories_, selector) : std::nullopt));
    return [head = choice.text, translated] {
      std::vector<std::string> written;
      for (const auto& [selector, render] : translated) written.push_back(selector + " {" + render() + '}');
      return fmt::format("{}{}}}", head, fmt::join(written, " "));
    };
  }

  size_t codes_;
  const std::vector<std::string>& categories_;
  const AddBranch& add_;
  size_t branches_ = 0;
};

}  // namespace

Render add_icu_message(const IcuMessage& message, size_t codes, const std::vector<std::string>& categories,
                       const AddBranch& add) {
  return Splitter(codes, categories, add).message(message, false, std::nullopt);
}

}  // namespace termwise::documents
