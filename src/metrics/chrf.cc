#include "metrics/chrf.h"

#include <fmt/format.h>

#include <array>

#include "base/parallel.h"

namespace termwise {
namespace {

constexpr size_t kOrder = 6;
constexpr double kBetaSquared = 4;

struct Level {
  double hypothesis = 0;
  double reference = 0;
  double matches = 0;
};
using Counts = std::array<Level, kOrder>;

double f_score(const Counts& counts) {
  double precision = 0;
  double recall = 0;
  int orders = 0;
  for (const Level& level : counts) {
    if (level.hypothesis == 0 || level.reference == 0) continue;
    precision += level.matches / level.hypothesis;
    recall += level.matches / level.reference;
    ++orders;
  }
  if (precision == 0) return 0;
  precision /= orders;
  recall /= orders;
  return 100 * ((1 + kBetaSquared) * precision * recall / (kBetaSquared * precision + recall));
}

std::vector<uint32_t> characters(const std::string& line, bool lowercase) {
  const std::string text = lowercase ? to_lower(line) : line;
  std::vector<uint32_t> result;
  for (size_t at = 0; at < text.size();) {
    if (const char32_t c = next_char(text, at); !is_python_space(c)) result.push_back(c);
  }
  return result;
}

Counts compare(const std::vector<uint32_t>& hypothesis, const std::vector<uint32_t>& reference) {
  Counts counts;
  HashMap<uint64_t, int> left(reference.size() * kOrder);
  for_each_ngram(reference, kOrder, [&](uint64_t ngram, size_t n) {
    ++left[ngram];
    ++counts[n - 1].reference;
  });
  for_each_ngram(hypothesis, kOrder, [&](uint64_t ngram, size_t n) {
    if (n > reference.size()) return;
    ++counts[n - 1].hypothesis;
    if (const auto found = left.find(ngram); found != left.end() && found->second-- > 0)
      ++counts[n - 1].matches;
  });
  return counts;
}

}  // namespace

CorpusScore corpus_chrf(const Lines& hypotheses, const std::vector<Lines>& references, bool lowercase) {
  std::vector<Counts> best(hypotheses.size());
  parallel_for(hypotheses.size(), [&](size_t i) {
    const std::vector<uint32_t> hypothesis = characters(hypotheses[i], lowercase);
    for (const Lines& reference : references) {
      const Counts counts = compare(hypothesis, characters(reference[i], lowercase));
      if (&reference == references.data() || f_score(counts) > f_score(best[i])) best[i] = counts;
    }
  });
  Counts total;
  for (const Counts& counts : best) {
    for (size_t n = 0; n < kOrder; ++n) {
      total[n].hypothesis += counts[n].hypothesis;
      total[n].reference += counts[n].reference;
      total[n].matches += counts[n].matches;
    }
  }
  return {f_score(total),
          fmt::format("nrefs:{}|case:{}|eff:yes|nc:{}|nw:0|space:no|version:{}", references.size(),
                      lowercase ? "lc" : "mixed", kOrder, kSacreBleuVersion)};
}

}  // namespace termwise
