// JSON message files: nested strings as i18next has them, ARB, and the described messages of Chrome and
// FormatJS.
#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "documents/readers.h"
#include "formats/xml.h"

namespace termwise::documents {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kMessageKeys = "message defaultMessage string";
constexpr std::string_view kDescribingKeys =
    "description placeholders id meaning context comment developer_comment character_limit file start end";

// Lets the reader see how far the parser has come.
struct Cursor {
  // NOLINTBEGIN(readability-identifier-naming)
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char** at;
  reference operator*() const { return **at; }
  Cursor& operator++() { return ++*at, *this; }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

struct Value {
  std::string id;          // its keys, joined by dots
  std::string second_key;  // which tells a message from its description
  Span span;               // with its quotes
  std::string text;
};

bool is_metadata(const std::string& key) {
  return key.starts_with('@') || key.starts_with("//") || key.starts_with("_comment") || key == "$schema";
}

class Reader {
 public:
  Reader(Patch& patch, Passages& passages) : patch_(patch), passages_(passages), at_(patch.text().begin()) {}

  void read() {
    const char* end = patch_.text().end();
    Json::sax_parse(Cursor{&at_}, Cursor{&end}, this, Json::input_format_t::json, true, true);
    // In a file of described messages, every entry has one message and otherwise only what describes it.
    bool is_described = true;
    bool has_message = false;
    for (const Value& value : values_) {
      const std::string& key = value.second_key;
      has_message = has_message || is_one_of(key, kMessageKeys);
      is_described = is_described && (is_one_of(key, kMessageKeys) || is_one_of(key, kDescribingKeys));
    }
    is_described = is_described && has_message;
    is_ascii_ = is_ascii(patch_.text()) && patch_.text().find("\\u") != std::string_view::npos;
    for (const Value& value : values_) {
      if (!is_described || is_one_of(value.second_key, kMessageKeys)) add(value, is_described);
    }
  }

  // The parser's events.
  static bool null() { return true; }
  static bool boolean(bool /*value*/) { return true; }
  static bool number_integer(int64_t /*value*/) { return true; }
  static bool number_unsigned(uint64_t /*value*/) { return true; }
  static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
  static bool binary(Json::binary_t& /*value*/) { return true; }
  bool start_object(size_t /*size*/) { return enter(); }
  bool start_array(size_t /*size*/) { return enter(); }
  bool end_object() { return path_.pop_back(), true; }
  bool end_array() { return path_.pop_back(), true; }
  bool key(std::string& name) { return path_.back() = first_chars(name, kLongestKey), true; }
  bool string(std::string& text) {
    const std::string_view read(patch_.text().begin(), at_);
    size_t begin = read.size() - 1;
    do {
      begin = read.rfind('"', begin - 1);
    } while (begin > 0 && read[begin - 1] == '\\');
    const Span span{begin, read.size()};
    if (path_.size() == 1 && path_[0] == "@@locale")
      patch_.change(span, Json(replaced(passages_.languages.target.standard_tag(), "-", "_")).dump());
    if (std::ranges::any_of(path_, is_metadata)) return true;
    std::string id;
    for (const std::string& key : path_) id.append(id.empty() || key.empty() ? "" : ".").append(key);
    values_.push_back(
        {std::string(first_chars(id, kLongestKey)), path_.size() > 1 ? path_[1] : "", span, std::move(text)});
    return true;
  }
  bool parse_error(size_t position, const std::string& /*token*/, const std::exception& error) {
    const std::string_view message = error.what();
    const std::string_view cause =
        message.substr(message.contains(" - ") ? message.find(" - ") + 3 : message.find(' ') + 1);
    patch_.file().fail_at(std::min(position, patch_.text().size() + 1) - 1, "bad JSON: {}",
                          cause.substr(0, cause.find("; last read")));
  }

 private:
  static constexpr size_t kLongestKey = 200;

  bool enter() {
    if (path_.size() == kDeepestNesting)
      patch_.file().fail_at(at_ - patch_.text().begin(), "values are nested deeper than the limit of {}",
                            kDeepestNesting);
    path_.emplace_back();
    return true;
  }

  void add(const Value& value, bool has_substitutions) {
    InlineText text;
    for (size_t at = 0; at < value.text.size(); ++at) {
      // Chrome writes $1 for an argument.
      const bool is_argument =
          has_substitutions && value.text[at] == '$' && is_ascii_digit(value.text[at + 1]);
      if (is_argument || value.text[at] == '\0')
        text.items.push_back({Inline::Kind::kAtom, value.text.substr(at, is_argument ? 2 : 1)});
      if (!is_argument && value.text[at] != '\0') text.add_text({&value.text[at], 1});
      at += is_argument ? 1 : 0;
    }
    if (!any_char(value.text, is_letter)) return;
    const Passage& passage = passages_.add_message(text, {patch_.file().line_of(value.span.begin), value.id});
    patch_.change(value.span, [&passage, is_ascii = is_ascii_] {
      return Json(passage.write([](std::string_view part) { return std::string(part); }))
          .dump(-1, ' ', is_ascii);
    });
  }

  Patch& patch_;
  Passages& passages_;
  const char* at_;
  std::vector<std::string> path_;  // an array has an empty key
  std::vector<Value> values_;
  bool is_ascii_ = false;
};

}  // namespace

Render read_json(std::string bytes, Passages& passages) {
  return patched_by<Reader>(TextFile(std::move(bytes), passages.name), passages);
}

}  // namespace termwise::documents
