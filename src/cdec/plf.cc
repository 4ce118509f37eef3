#include "cdec/plf.h"

#include "base/fail.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace termwise::cdec {
namespace {

class PlfParser {
 public:
  PlfParser(std::string_view line, const std::string& place) : line_(line), place_(place) {}

  WordLattice parse() {
    list('(', ')', [&] {
      lattice_.emplace_back();
      list('(', ')', [&] { read_arc(); });
    });
    if (peek() != 0) expected("the end of the line");
    std::vector<bool> reached(lattice_.size() + 1);
    reached[0] = true;
    for (size_t node = 0; node < lattice_.size(); ++node) {
      for (const WordArc& arc : lattice_[node]) {
        if (arc.to > lattice_.size())
          fail("{}: the arc \"{}\" from node {} ends after the last node", place_, arc.word, node);
        reached[arc.to] = reached[arc.to] || reached[node];
      }
    }
    if (!reached.back()) fail("{}: no path leads through the lattice", place_);
    return std::move(lattice_);
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    fail("{}: expected {} at character {} of the lattice", place_, what,
         count_chars(line_.substr(0, at_)) + 1);
  }

  char peek() {
    while (at_ < line_.size() && is_ascii_space(line_[at_])) ++at_;
    return at_ < line_.size() ? line_[at_] : '\0';
  }
  bool accept(char c) { return peek() == c && ++at_ > 0; }
  void expect(char c) {
    if (!accept(c)) expected(fmt::format("\"{}\"", c));
  }

  // Items with commas between them, and perhaps one after the last.
  template <class Item>
  void list(char open, char close, const Item& item) {
    for (expect(open); !accept(close);) {
      item();
      if (peek() != close) expect(',');
    }
  }

  std::string read_string() {
    std::string text;
    for (expect('\''); at_ < line_.size() && line_[at_] != '\''; ++at_) {
      if (line_[at_] == '\\' && at_ + 1 < line_.size()) ++at_;
      text += line_[at_];
    }
    expect('\'');
    if (text.empty() || std::ranges::any_of(text, is_ascii_space)) expected("a word without spaces");
    return text;
  }

  double read_number() {
    peek();
    const std::string_view text = line_.substr(at_, line_.find_first_of(",)} \t", at_) - at_);
    const std::optional<double> value = parse_finite(text);
    if (!value) expected("a number");
    at_ += text.size();
    return *value;
  }

  void read_arc() {
    WordArc arc{};
    std::vector<double> numbers;
    list('(', ')', [&] {
      if (arc.word.empty()) {
        arc.word = read_string();
      } else if (peek() == '{') {
        list('{', '}', [&] {
          std::string name = read_string();
          expect(':');
          arc.features.emplace_back(std::move(name), read_number());
        });
      } else {
        numbers.push_back(read_number());
      }
    });
    if (numbers.empty() || numbers.back() < 1 || numbers.back() > INT32_MAX ||
        numbers.back() != std::floor(numbers.back()))
      expected("an arc that ends with a distance of 1, 2 or more");
    for (size_t i = 0; i + 1 < numbers.size(); ++i)
      arc.features.emplace_back(fmt::format("LatticeCost_{}", i), numbers[i]);
    arc.to = static_cast<uint32_t>(lattice_.size() - 1 + static_cast<size_t>(numbers.back()));
    lattice_.back().push_back(std::move(arc));
  }

  std::string_view line_;
  const std::string& place_;
  size_t at_ = 0;
  WordLattice lattice_;
};

}  // namespace

WordLattice parse_lattice(std::string_view line, const std::string& place) {
  if (trim(line) == "()" || trim(line).starts_with("((")) return PlfParser(line, place).parse();
  WordLattice lattice;
  for (const std::string_view word : split_words(line))
    lattice.push_back({{std::string(word), {}, static_cast<uint32_t>(lattice.size() + 1)}});
  return lattice;
}

std::string format_plf(const WordLattice& lattice) {
  std::string text = "(";
  for (size_t node = 0; node < lattice.size(); ++node) {
    text += '(';
    for (const WordArc& arc : lattice[node]) {
      text += "('";
      for (const char c : arc.word) (c == '\'' || c == '\\' ? text += '\\' : text) += c;
      text += fmt::format("',{:.6g},{}),", arc.features.empty() ? 0 : arc.features[0].second, arc.to - node);
    }
    text += "),";
  }
  return text + ')';
}

WordLattice lattice_of(std::span<const hiero::Slot> slots) {
  WordLattice lattice;
  for (uint32_t node = 0; const hiero::Slot& slot : slots) {
    node = hiero::lay_out(
        slot, node, [&](uint32_t from, uint32_t to, const hiero::SourceWord& word, float score) {
          lattice.resize(std::max<size_t>(lattice.size(), from + 1));
          lattice[from].push_back({word.spelling, {{std::string(kLatticeCost), score}}, to});
        });
  }
  return lattice;
}

WordLattice with_markers(WordLattice lattice) {
  lattice.insert(lattice.begin(), {{"<s>", {}, 0}});
  lattice.push_back({{"</s>", {}, static_cast<uint32_t>(lattice.size())}});
  for (std::vector<WordArc>& arcs : lattice) {
    for (WordArc& arc : arcs) ++arc.to;
  }
  return lattice;
}

}  // namespace termwise::cdec
