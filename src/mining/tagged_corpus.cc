#include "mining/tagged_corpus.h"

namespace termwise::mining {
namespace {

using LinkEnd = uint16_t align::Link::*;

void keep_confirmed_names(const AlignedCorpus& corpus, TaggedSide& side, LinkEnd here,
                          const TaggedSide& other, LinkEnd there) {
  if (side.tagger->finds_all_names() || !other.tagger->finds_all_names()) return;
  Rows<Range> kept;
  for (size_t pair = 0; pair < corpus.size(); ++pair) {
    std::vector<Range> names;
    std::ranges::copy_if(side.names[pair], std::back_inserter(names), [&](Range name) {
      return std::ranges::any_of(corpus.links(pair), [&](align::Link link) {
        return name.holds(link.*here) &&
               std::ranges::any_of(other.names[pair], [&](Range twin) { return twin.holds(link.*there); });
      });
    });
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
