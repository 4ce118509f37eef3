#include "neural/demand.h"

#include <algorithm>

#include "base/strings.h"
#include "text/target_forms.h"
#include "text/tokenizer.h"

namespace termwise::neural {
namespace {

// The forms of each stretch between spaces. Of "E-Mail-Konto", the last part inflects.
std::vector<std::vector<std::string>> forms_by_word(const std::string& target, const Constraint& constraint,
                                                    const Language& language) {
  if (constraint.exact) return {{target}};
  const std::vector<Token> tokens = tokenize(target, language);
  std::vector<std::vector<std::string>> words;
  for (size_t i = 0, first = 0; i < tokens.size(); ++i) {
    if (i + 1 < tokens.size() && tokens[i].end == tokens[i + 1].begin) continue;
    const std::string start(Span{tokens[first].begin, tokens[i].begin}.in(target));
    std::vector<std::string>& forms = words.emplace_back(1, start + std::string(tokens[i].in(target)));
    for (const WordForm& form : target_forms(tokens[i].in(target), tokens.size() == 1, constraint, language))
      forms.push_back(start + form.text);
    first = i + 1;
  }
  return words;
}

// A piece may hold a number and the mark after it, as in "3. Mai".
void add_with_marks(Demand& demand, const std::string& number, const Subwords& subwords) {
  for (const char mark : kMarksAfterNumbers) {
    const Pieces pieces = subwords.spell(number + mark, true);
    if (!pieces.empty() && subwords.text(pieces.back()).size() > 1) demand.add({{pieces}}, {});
  }
}

}  // namespace

uint32_t Demand::add_word(uint32_t root, const Pieces& pieces) {
  uint32_t node = root;
  for (const PieceId piece : pieces) {
    if (const auto edge = std::ranges::find(nodes_[node].edges, piece, &Edge::piece);
        edge != nodes_[node].edges.end()) {
      node = edge->to;
      continue;
    }
    nodes_[node].edges.push_back({piece, static_cast<uint32_t>(nodes_.size())});
    nodes_.push_back({.depth = nodes_[node].depth + 1});
    node = nodes_.size() - 1;
  }
  return node;
}

void Demand::add(const std::vector<std::vector<Pieces>>& words, const std::vector<Pieces>& joined) {
  if (words.empty() || std::ranges::any_of(words, &std::vector<Pieces>::empty)) return;
  std::vector<uint32_t> ends;
  for (const Pieces& pieces : words[0]) ends.push_back(add_word(kSpaced, pieces));
  for (const Pieces& pieces : joined) ends.push_back(add_word(kJoined, pieces));
  const auto deepest = [&] {
    return nodes_[std::ranges::max(ends, {}, [&](uint32_t end) { return nodes_[end].depth; })].depth;
  };
  // Every form of a word leads to one tree of the next word's forms.
  for (const std::vector<Pieces>& forms : std::span(words).subspan(1)) {
    const uint32_t root = nodes_.size();
    nodes_.push_back({.depth = deepest()});
    std::vector<uint32_t> next;
    for (const Pieces& pieces : forms) next.push_back(add_word(root, pieces));
    std::ranges::sort(ends);
    ends.erase(std::ranges::unique(ends).begin(), ends.end());
    for (const uint32_t end : ends)
      std::ranges::copy(nodes_[root].edges, std::back_inserter(nodes_[end].edges));
    ends = std::move(next);
  }
  for (const uint32_t end : ends) nodes_[end].complete = true;
  size_ = std::max(size_, deepest());
}

Demand demand_for(const Constraint& constraint, const Subwords& subwords, const Language& language) {
  const auto spellings = [&](const std::vector<std::string>& forms, bool after_space) {
    std::vector<Pieces> result;
    for (const std::string& form : forms) {
      Pieces pieces = subwords.spell(form, after_space);
      // A word is never written only in other forms than the glossary's.
      if (pieces.empty() && &form == forms.data()) break;
      if (!pieces.empty() && !contains(result, pieces)) result.push_back(std::move(pieces));
    }
    return result;
  };
  Demand demand;
  for (const std::string& target : constraint.accepted()) {
    std::vector<std::vector<std::string>> words = forms_by_word(target, constraint, language);
    if (words.empty()) continue;
    // As at the start of a sentence.
    for (size_t i = 0, count = constraint.exact || has_inner_capital(target) ? 0 : words[0].size(); i < count;
         ++i) {
      if (is_lower(first_char(words[0][i]))) words[0].push_back(capitalize(words[0][i], language.code()));
    }
    std::vector<std::vector<Pieces>> spaced;
    for (const std::vector<std::string>& forms : words) spaced.push_back(spellings(forms, true));
    demand.add(spaced, spellings(words[0], false));
    if (constraint.kind == TokenKind::kNumber) add_with_marks(demand, target, subwords);
  }
  if (constraint.kind == TokenKind::kNumber) {
    demand.shortest_suffix = 1;
  } else if (!constraint.exact && language.has("compounds")) {
    demand.shortest_suffix = kShortestCompoundPart;
  }
  return demand;
}

}  // namespace termwise::neural
