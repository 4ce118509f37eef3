#include "mining/consistency.h"

#include <atomic>

#include "glossary/matcher.h"
#include "glossary/verifier.h"
#include "text/sentences.h"

namespace termwise::mining {

std::vector<Adherence> measure_adherence(const AlignedCorpus& corpus, const LanguagePair& languages,
                                         std::vector<Term> terms, const Progress& progress) {
  constexpr size_t kBlock = 256;
  std::vector<Adherence> result(terms.size());
  const Matcher matcher(std::move(terms), std::make_shared<const LanguagePair>(languages),
                        Matcher::Binding::kByContext);
  const auto count = [&](size_t pair) {
    const std::string_view text = corpus.source().text(pair);
    std::vector<Token> tokens;
    for (size_t i = 0; i < corpus.source().length(pair); ++i)
      tokens.push_back(corpus.source().token(pair, i));
    if (tokens.empty()) return;
    const std::vector<bool> starts = find_sentence_starts(text, tokens, languages.source);
    const Verifier verifier(corpus.target().text(pair), languages.target);
    HashSet<const Term*> seen;
    for (Match& match : matcher.find_all(text, tokens, starts, languages.source.morphology())) {
      for (const Term* term : match.terms) {
        if (match.constraint.hint || !seen.insert(term).second) continue;
        match.constraint.targets = {term->target};
        Adherence& adherence = result[term - matcher.terms().data()];
        ++std::atomic_ref(adherence.matched);
        if (verifier.locate({&match.constraint, 1})[0].size() > 0) ++std::atomic_ref(adherence.followed);
      }
    }
  };
  parallel_queue((corpus.size() + kBlock - 1) / kBlock, progress, [&](size_t block) {
    for (size_t pair = block * kBlock; pair < std::min(corpus.size(), (block + 1) * kBlock); ++pair)
      count(pair);
  });
  return result;
}

}  // namespace termwise::mining
