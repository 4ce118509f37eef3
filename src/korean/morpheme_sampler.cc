#include "korean/morpheme_sampler.h"

#include <algorithm>

#include "bayes/hyperparameters.h"
#include "bayes/product.h"
#include "lm/model_writer.h"
#include "text/tokenizer.h"

namespace termwise::korean {
namespace {

constexpr int kSweeps = 6;
// More text hardly changes the model, so an evenly spaced sample of this many bytes is taken.
constexpr size_t kMostBytes = size_t{16} << 20;
constexpr size_t kBatch = 4096;

}  // namespace

MorphemeSampler::MorphemeSampler(Prior prior, bayes::PitmanYor unigrams, bayes::PitmanYor bigrams)
    : prior_(prior), unigram_prior_(unigrams), bigram_prior_(bigrams) {}

void MorphemeSampler::add(std::span<const Word> sentence) {
  if (sentence.empty()) return;
  for (const Word& word : sentence)
    candidates_.add(word, prior_, [&](std::string_view form) { return vocabulary_.add(form); });
  first_word_.push_back(candidates_.words());
  choices_.emplace_back();
}

double MorphemeSampler::probability(WordId context, WordId morpheme) const {
  return bigrams_[context].probability(morpheme, unigrams_.probability(morpheme, base_[morpheme]));
}

std::vector<WordId> MorphemeSampler::morphemes_of(size_t sentence, std::span<const uint8_t> choices) const {
  std::vector<WordId> morphemes{kSentenceBegin};
  for (size_t word = first_word_[sentence]; word < first_word_[sentence + 1]; ++word) {
    const Words analysis = candidates_.morphemes(word, choices[word - first_word_[sentence]]);
    morphemes.append_range(analysis);
  }
  morphemes.push_back(kSentenceEnd);
  return morphemes;
}

// The proposal leaves out that a sentence's own morphemes make each other likelier. Metropolis-Hastings
// corrects that.
void MorphemeSampler::resample(size_t sentence, Random& random) {
  std::vector<uint8_t>& choices = choices_[sentence];
  const std::vector<WordId> old = choices.empty() ? std::vector<WordId>() : morphemes_of(sentence, choices);
  bayes::Product ratio;
  for (size_t i = old.size(); i-- > 1;) {
    if (bigrams_[old[i - 1]].unseat(old[i], random, journal_)) unigrams_.unseat(old[i], random, journal_);
    ratio *= 1 / probability(old[i - 1], old[i]);
  }
  const auto bigram = [this](WordId context, WordId morpheme) { return probability(context, morpheme); };
  std::vector<uint8_t> proposal =
      candidates_.chain(first_word_[sentence], first_word_[sentence + 1], bigram).sample(random);
  proposal.pop_back();  // the end of the sentence
  const std::vector<WordId> fresh = morphemes_of(sentence, proposal);
  for (size_t i = 1; i < old.size(); ++i) ratio *= probability(old[i - 1], old[i]);
  for (size_t i = 1; i < fresh.size(); ++i) ratio *= 1 / probability(fresh[i - 1], fresh[i]);
  for (size_t i = 1; i < fresh.size(); ++i) {
    const WordId morpheme = fresh[i];
    ratio *= probability(fresh[i - 1], morpheme);
    if (bigrams_[fresh[i - 1]].seat(morpheme, unigrams_.probability(morpheme, base_[morpheme]), random,
                                    journal_))
      unigrams_.seat(morpheme, base_[morpheme], random, journal_);
  }
  if (journal_.settle(old.empty() ? 0 : ratio.log(), random)) choices = std::move(proposal);
}

void MorphemeSampler::sweep(Random& random) {
  bigrams_.resize(vocabulary_.size(), bayes::Restaurant(bigram_prior_));
  // The end of a sentence is the empty morpheme.
  for (auto id = static_cast<WordId>(base_.size()); id < vocabulary_.size(); ++id)
    base_.push_back(base_probability(id < kFirstWord ? "" : vocabulary_[id], prior_));
  std::vector<size_t> order(choices_.size());
  std::iota(order.begin(), order.end(), 0);
  shuffle(order, random);
  for (const size_t sentence : order) resample(sentence, random);
}

void MorphemeSampler::resample_priors(Random& random) {
  bayes::resample(unigram_prior_, {&unigrams_, 1}, random);
  bayes::resample(bigram_prior_, bigrams_, random);
}

// A seating is an interpolated bigram model, and so a back-off model. <unk> has the chance of a new table.
void MorphemeSampler::write(const Path& path) const {
  const auto log = [](double probability) { return static_cast<float>(std::log10(probability)); };
  Vocabulary seated;
  std::vector<WordId> ids;
  uint64_t pairs = 0;
  for (WordId id = 0; id < vocabulary_.size(); ++id) {
    if (id >= kFirstWord && !unigrams_.dishes().contains(id)) continue;
    seated.add(vocabulary_[id]);
    ids.push_back(id);
    pairs += bigrams_[id].dishes().size();
  }
  const std::unique_ptr<lm::NgramSink> sink = lm::model_writer(path, {.folder = path.parent_path()});
  sink->begin(seated, {seated.size(), pairs});
  sink->begin_order(1);
  for (WordId word = 0; word < seated.size(); ++word) {
    const WordId id = ids[word];
    sink->add({{word},
               log(unigrams_.probability(id, id == kUnknownWord ? 1 : base_[id])),
               log(bigrams_[id].opening())});
  }
  sink->begin_order(2);
  for (WordId context = 0; context < seated.size(); ++context) {
    for (const auto& [dish, seating] : bigrams_[ids[context]].dishes()) {
      const auto id = static_cast<WordId>(dish);
      sink->add({{seated.find(vocabulary_[id]), context}, log(probability(ids[context], id))});
    }
  }
  sink->commit();
}

void learn_morphemes(const Analyser& analyser, std::span<const std::string_view> lines, Prior prior,
                     uint64_t seed, const Path& path, const Progress& progress) {
  constexpr double kAnalysingShare = 0.4;
  size_t bytes = 0;
  for (const std::string_view line : lines) bytes += line.size();
  const size_t step = bytes / kMostBytes + 1;
  const Language plain("ko");
  MorphemeSampler sampler(prior);
  for (size_t first = 0; first < lines.size(); first += kBatch * step) {
    progress(kAnalysingShare * static_cast<double>(first) / static_cast<double>(lines.size()));
    std::vector<std::vector<Word>> batch(std::min(kBatch, (lines.size() - first + step - 1) / step));
    parallel_for(batch.size(), [&](size_t i) {
      const std::string_view line = lines[first + i * step];
      batch[i] = analyser.analyse(line, tokenize(line, plain));
    });
    for (const std::vector<Word>& sentence : batch) sampler.add(sentence);
  }
  Random random(seed);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    progress(kAnalysingShare + (1 - kAnalysingShare) * sweep / kSweeps);
    sampler.sweep(random);
    sampler.resample_priors(random);
  }
  sampler.write(path);
}

}  // namespace termwise::korean
