// An engine that keeps its contract and nothing else: it shuffles, drops and renames words, and links them at
// random.
#pragma once

#include <algorithm>

#include "base/files.h"
#include "base/random.h"
#include "text/engine.h"

namespace termwise {

class Shuffler : public Engine {
 public:
  std::vector<std::vector<TargetSentence>> translate(const std::vector<SourceSentence>& sentences,
                                                     const Search& /*search*/) const override {
    std::vector<std::vector<TargetSentence>> results;
    for (const SourceSentence& sentence : sentences) results.push_back({shuffled(sentence)});
    return results;
  }

 private:
  struct Unit {
    Span source;
    std::string text;
    std::optional<size_t> constraint;
    bool is_ordered = false;
  };

  static TargetSentence shuffled(const SourceSentence& sentence) {
    Random random(checksum(sentence.text));
    std::vector<Unit> units{{{}, "Wort"}};
    for (size_t c = 0; const Constraint& constraint : sentence.constraints) {
      if (!constraint.hint)
        units.push_back(
            {constraint.span, constraint.targets[0], c, keeps_order(constraint.targets[0], constraint.kind)});
      ++c;
    }
    for (const Token& token : sentence.tokens) {
      const auto covers = [&](const Constraint& constraint) { return constraint.span.overlaps(token); };
      if (std::ranges::none_of(sentence.constraints, covers) && draw_below(random, 5) > 0)
        units.push_back(
            {token, std::string(token.in(sentence.text)) +
                        (token.kind == TokenKind::kWord && draw_below(random, 2) == 0 ? "en" : "")});
    }
    std::vector<Unit> mixed = units;
    shuffle(mixed, random);
    TargetSentence target{.places = std::vector<Place>(sentence.constraints.size())};
    for (auto ordered = units.begin(); Unit unit : mixed) {
      if (unit.is_ordered)
        unit =
            *(ordered = std::find_if(ordered + 1, units.end(), [](const Unit& u) { return u.is_ordered; }));
      if (!target.text.empty()) target.text += ' ';
      const Span place{target.text.size(), target.text.size() + unit.text.size()};
      target.text += unit.text;
      if (unit.constraint) target.places[*unit.constraint] = {place, true};
      const Span source =
          draw_below(random, 4) > 0 ? unit.source : units[draw_below(random, units.size())].source;
      if (source.size() > 0) target.links.push_back({source, place});
    }
    return target;
  }
};

}  // namespace termwise
