#include "mining/tagged_corpus.h"

#include "mining/phrase_table.h"

namespace termwise::mining {
namespace {

using LinkEnd = uint16_t align::Link::*;

// Whether neither a space nor a change of script divides a token from the one before it.
bool continues_word(const Side& side, size_t pair, size_t position) {
  return side.token(pair, position - 1).end == side.token(pair, position).begin &&
         !has_case(last_char(side.word(pair, position - 1))) &&
         !has_case(first_char(side.word(pair, position)));
}

// The whole of a name that is linked to one of the other language's. A lexicon often knows only a piece: the
// 西伯 of 西伯克郡, "West Berkshire".
std::optional<Range> confirm(const AlignedCorpus& corpus, size_t pair, Range name, const Side& side,
                             LinkEnd here, std::span<const Range> twins, LinkEnd there) {
  for (const Range twin : twins) {
    const auto is_linked = [&](Range range) {
      return std::ranges::any_of(corpus.links(pair), [&](align::Link link) {
        return range.holds(link.*here) && twin.holds(link.*there);
      });
    };
    const auto belongs = [&](size_t position) {
      return position < side.length(pair) && side.is_content(pair, position) &&
             is_linked(range_of(position, position + 1));
    };
    if (!is_linked(name)) continue;
    for (size_t begin = name.begin, end = name.end;;) {
      if (belongs(begin - 1) && continues_word(side, pair, begin)) {
        --begin;
      } else if (belongs(begin - 2) && joins_words(side, pair, begin - 1)) {
        begin -= 2;
      } else if (belongs(end) && continues_word(side, pair, end)) {
        ++end;
      } else if (belongs(end + 1) && joins_words(side, pair, end)) {
        end += 2;
      } else {
        return range_of(begin, end);
      }
    }
  }
  return std::nullopt;
}

void keep_confirmed_names(const AlignedCorpus& corpus, TaggedSide& side, LinkEnd here,
                          const TaggedSide& other, LinkEnd there) {
  if (side.tagger->finds_all_names() || !other.tagger->finds_all_names()) return;
  Rows<Range> kept;
  for (size_t pair = 0; pair < corpus.size(); ++pair) {
    std::vector<Range> names;
    for (const Range name : side.names[pair]) {
      const std::optional<Range> whole =
          confirm(corpus, pair, name, side.side, here, other.names[pair], there);
      if (whole && (names.empty() || names.back().end <= whole->begin)) names.push_back(*whole);
    }
    kept.add(names);
  }
  side.names = std::move(kept);
}

}  // namespace

TaggedSide::TaggedSide(const Side& tokens, const Language& its_language)
    : side(tokens),
      language(its_language),
      lemmas(side, language),
      tagger(make_tagger(side, lemmas, language)) {
  std::vector<std::vector<Range>> found(side.size());
  parallel_for(side.size(), [&](size_t pair) { found[pair] = tagger->names(pair); });
  names = Rows<Range>(found);
}

TaggedCorpus::TaggedCorpus(const AlignedCorpus& corpus, const LanguagePair& its_languages)
    : aligned(corpus),
      languages(its_languages),
      source(corpus.source(), languages.source),
      target(corpus.target(), languages.target) {
  keep_confirmed_names(corpus, source, &align::Link::source, target, &align::Link::target);
  keep_confirmed_names(corpus, target, &align::Link::target, source, &align::Link::source);
}

std::vector<Name> list_names(const TaggedCorpus& corpus) {
  std::vector<Name> names;
  HashMap<std::string_view, size_t> numbers;
  for (size_t pair = 0; pair < corpus.aligned.size(); ++pair) {
    for (const Range range : corpus.source.names[pair]) {
      const auto [number, is_new] = numbers.try_emplace(corpus.source.side.text(pair, range), names.size());
      if (is_new) names.push_back({std::string(number->first), 0, pair});
      ++names[number->second].count;
    }
  }
  std::ranges::stable_sort(names, std::greater(), &Name::count);
  return names;
}

}  // namespace termwise::mining
