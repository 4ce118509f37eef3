#include "termwise/mine.h"

#include "base/fail.h"
#include "korean/analyser.h"
#include "mining/miner.h"
#include "mining/sheet.h"
#include "pipeline/raw_data.h"

namespace termwise {
namespace {

constexpr size_t kLongestExample = 300;

std::string example(std::string_view text) {
  const std::string_view kept = first_chars(text, kLongestExample);
  return std::string(kept) + (kept.size() < text.size() ? "…" : "");
}

// No other heading may name a language, or a column that glossaries give a meaning to.
void write_glossary(std::span<const mining::MinedTerm> terms, std::span<const SegmentPair> pairs,
                    const LanguagePair& languages, mining::Sheet& sheet) {
  const auto decimal = [](double value) { return fmt::format("{:.3f}", value); };
  sheet.add_row({languages.source.tag(), languages.target.tag(), "kind", "score", "count", "consistency",
                 "forward probability", "backward probability", "example", "example translation"});
  for (const mining::MinedTerm& term : terms) {
    sheet.add_row({term.source, term.target, term.kind == mining::Kind::kEntity ? "entity" : "term",
                   decimal(term.score), std::to_string(term.count), decimal(term.consistency),
                   decimal(term.forward), decimal(term.backward), example(pairs[term.example].source),
                   example(pairs[term.example].target)});
  }
  sheet.commit();
}

void write_names(std::span<const mining::Name> names, std::span<const SegmentPair> pairs,
                 mining::Sheet& sheet) {
  sheet.add_row({"name", "count", "example"});
  for (const mining::Name& name : names)
    sheet.add_row({name.text, std::to_string(name.count), example(pairs[name.example].source)});
  sheet.commit();
}

// Cleaned as for training. Training sets some pairs aside, and mining needs them all.
std::vector<SegmentPair> read_pairs(const MineOptions& options, const LanguagePair& languages,
                                    const Progress& progress) {
  RawData data =
      read_raw_data({.corpora = options.corpora, .tables = options.tables, .on_note = options.on_note},
                    languages, progress);
  std::ranges::move(data.held_out, std::back_inserter(data.corpus));
  return std::move(data.corpus);
}

void check_paths(const MineOptions& options) {
  if (options.corpora.empty()) fail<UsageError>("there is no corpus to mine; name at least one");
  if (options.out && options.entities == options.out)
    fail<UsageError>("{}: the glossary and the names need a file each; name two", options.out->string());
  for (const Path& corpus : options.corpora) {
    for (const Path& output : {options.out.value_or("-"), options.entities.value_or("-")})
      check_not_among(output, files_of_corpus(corpus, {Language(options.from), Language(options.to)}));
  }
}

MineResult mine_on_threads(const MineOptions& options) {
  check_paths(options);
  if (options.criteria.min_count == 0 || !(std::abs(options.criteria.min_consistency - 0.5) <= 0.5))
    fail<UsageError>("the least count is 1 or more, and the least consistency is from 0 to 1");
  const LanguagePair languages{korean::analysed(Language(options.from)),
                               korean::analysed(Language(options.to))};
  const auto stage = [&](const std::string& name) {
    return [&options, name](double share) { options.on_progress(name, share); };
  };
  // Opened first, so that a bad path is reported before the work.
  std::optional<mining::Sheet> glossary;
  if (options.out) glossary.emplace(*options.out);
  std::optional<mining::Sheet> names;
  if (options.entities) names.emplace(*options.entities);

  const std::vector<SegmentPair> pairs = read_pairs(options, languages, stage("reading"));
  const mining::AlignedCorpus aligned(pairs, languages, stage("aligning"));
  const mining::TaggedCorpus corpus(aligned, languages);
  if (!corpus.source.tagger->finds_names() && options.criteria.kinds != MinedKinds::kTerms) {
    options.on_note(fmt::format("there is no tagger for names in {}, so {}", languages.source.english_name(),
                                corpus.target.tagger->finds_names() ? "they are found by their translations"
                                                                    : "they are listed as terms"));
  }
  const std::vector<mining::MinedTerm> terms = mining::mine(corpus, options.criteria, stage("mining"));
  if (terms.empty())
    options.on_note("no pair met the criteria; add text, or lower --min-count or --min-consistency");
  if (glossary) write_glossary(terms, pairs, languages, *glossary);
  if (names) write_names(mining::list_names(corpus), pairs, *names);
  MineResult result{pairs.size()};
  for (const mining::MinedTerm& term : terms) {
    result.terms.push_back({term.source, term.target, term.kind == mining::Kind::kEntity, term.score,
                            term.count, term.consistency});
  }
  return result;
}

}  // namespace

MineResult mine(const MineOptions& options) {
  MineResult result;
  with_threads(options.threads, [&] { result = mine_on_threads(options); });
  return result;
}

}  // namespace termwise
