#include "korean/readings.h"

#include <algorithm>
#include <climits>

#include "text/hangul.h"
#include "text/unicode.h"

namespace termwise::korean {
namespace {

using hangul::kSyllableBytes;

// These are on the scale of the lexicon's costs. First, how far above the cheapest reading another may be:
constexpr int kMargin = 10000;
constexpr int kGuessMargin = 6000;  // if it has a guessed stem
constexpr int kCloseMargin = 4000;  // if it has more stems, since nearly any syllable can be one

constexpr int kSpacedDependent = 4000;  // a particle or ending after a space
constexpr int kOpenCompound = 1500;     // a compound as its parts
constexpr int kFusedEnding = -1000;
constexpr int kGuess = 5500;
constexpr int kGuessedSyllable = 800;

constexpr size_t kMostPaths = 64;  // at each place
constexpr size_t kMostAnalyses = 12;
constexpr int kMostReadings = 4;  // of each analysis

ptrdiff_t stems(std::span<const Morpheme> morphemes) {
  return std::ranges::count_if(morphemes, std::not_fn(is_dependent), &Morpheme::tag);
}

uint64_t hash_forms(uint64_t hash, std::span<const Morpheme> morphemes) {
  for (const Morpheme& morpheme : morphemes) hash = checksum(morpheme.form, hash);
  return hash;
}

}  // namespace

struct ReadingSearch::Node {
  size_t begin;  // in syllables
  size_t end;
  std::span<const Morpheme> morphemes;  // none for a guessed stem
  Contexts contexts;
  int cost;
  const Morpheme* ending = nullptr;  // fused with the last of the morphemes
  int rest = 0;                      // the least cost of what follows
};

class ReadingSearch::Search {
 public:
  Search(const ReadingSearch& owner, const Query& query)
      : owner_(owner),
        query_(query),
        size_(query.text.size() / kSyllableBytes),
        nodes_(size_),
        paths_(size_ + 1) {}

  std::shared_ptr<const Readings> run() {
    add_entries();
    add_conjugations();
    add_guesses();
    look_ahead();
    paths_[0].push_back({});
    for (size_t at = 0; at < size_; ++at) extend(at);
    keep_best(paths_[size_]);
    return collect();
  }

 private:
  struct Path {
    const Node* node = nullptr;
    const Path* before = nullptr;
    uint16_t left = 0;
    int cost = 0;
    int entering = 0;  // from the best of the typical neighbours
    uint64_t forms = 0;

    int estimate() const { return entering + cost + node->rest; }
  };

  void add(Node node) {
    if (node.begin == 0 && !query_.attached && !node.morphemes.empty() && is_dependent(node.morphemes[0].tag))
      node.cost += kSpacedDependent;
    nodes_[node.begin].push_back(node);
  }

  void add_entries() {
    for (const auto& [begin, end, entry, contexts, cost] : owner_.lexicon_.matches(query_.text)) {
      add({begin / kSyllableBytes, end / kSyllableBytes, entry->morphemes(), contexts, cost});
      if (!entry->parts().empty())
        add({begin / kSyllableBytes, end / kSyllableBytes, entry->parts(), contexts, cost + kOpenCompound});
    }
  }

  // The lexicon lists only the fused forms that its corpus had: 합니다, but not 엽니다. Others are found by
  // opening the syllable.
  void add_conjugations() {
    for (size_t at = 0; at < size_; ++at) {
      const char32_t syllable = first_char(query_.text.substr(at * kSyllableBytes));
      const std::string_view rest = query_.text.substr((at + 1) * kSyllableBytes);
      for (const auto& [ending, right] : owner_.fused_endings_) {
        if (first_char(ending.form) != hangul::coda(syllable) ||
            !rest.starts_with(ending.form.substr(kSyllableBytes)))
          continue;
        std::string stem(query_.text.substr(0, at * kSyllableBytes));
        append_char(stem, hangul::without_coda(syllable));
        for (const auto& [begin, end, entry, contexts, cost] : owner_.lexicon_.matches(stem)) {
          if (end == stem.size() && conjugates(entry->morphemes().back().tag))
            add({begin / kSyllableBytes,
                 at + count_chars(ending.form),
                 entry->morphemes(),
                 {contexts.left, right},
                 cost + kFusedEnding,
                 &ending});
        }
      }
    }
  }

  // Any stretch may be a noun that the lexicon lacks.
  void add_guesses() {
    for (size_t begin = 0; begin < size_; ++begin) {
      for (size_t end = begin + 1; end <= std::min(size_, begin + kLongestWord); ++end) {
        const bool closed = hangul::coda(last_char(query_.text.substr(0, end * kSyllableBytes))) != 0;
        add({begin,
             end,
             {},
             owner_.nouns_[closed ? 1 : 0],
             kGuess + kGuessedSyllable * static_cast<int>(end - begin)});
      }
    }
  }

  int connection(uint16_t right, uint16_t left) const { return owner_.lexicon_.connection(right, left); }

  void look_ahead() {
    for (size_t at = size_; at-- > 0;) {
      for (Node& node : nodes_[at]) {
        node.rest = INT_MAX;
        for (const uint16_t left : node.end == size_ ? std::span(owner_.after_) : std::span<const uint16_t>())
          node.rest = std::min(node.rest, connection(node.contexts.right, left));
        for (const Node& next : node.end == size_ ? std::span<const Node>() : nodes_[node.end])
          node.rest = std::min(node.rest,
                               connection(node.contexts.right, next.contexts.left) + next.cost + next.rest);
      }
    }
  }

  Morpheme guess(const Node& node, std::string_view text) const {
    const size_t size = (node.end - node.begin) * kSyllableBytes;
    return {text.substr(node.begin * kSyllableBytes, size), 0, static_cast<uint8_t>(size), Tag::kNoun, true};
  }

  // Keeps the cheapest of the paths that neither their forms nor any neighbour can tell apart.
  void keep_best(std::vector<Path>& paths) {
    std::ranges::stable_sort(paths, {}, &Path::estimate);
    seen_.clear();
    std::erase_if(paths, [&](const Path& path) {
      return seen_.size() == (query_.cheapest_only ? 1 : kMostPaths) || path.estimate() > limit_ ||
             !seen_.insert(extend_hash(path.forms, path.left << 16 | path.node->contexts.right)).second;
    });
  }

  void extend(size_t at) {
    if (at > 0) keep_best(paths_[at]);
    for (const Path& path : paths_[at]) {
      for (const Node& node : nodes_[at]) {
        Path longer{&node, &path, path.left, path.cost + node.cost, path.entering, path.forms};
        if (at == 0) {
          longer.left = node.contexts.left;
          longer.entering = INT_MAX;
          for (const uint16_t right : owner_.before_[query_.attached ? 1 : 0])
            longer.entering = std::min(longer.entering, connection(right, longer.left));
          limit_ = std::min(limit_, longer.estimate() + (query_.cheapest_only ? 0 : kMargin));
        } else {
          longer.cost += connection(path.node->contexts.right, node.contexts.left);
        }
        if (longer.estimate() > limit_) continue;
        if (node.morphemes.empty()) longer.forms = checksum(guess(node, query_.text).form, longer.forms);
        longer.forms = hash_forms(longer.forms, node.morphemes);
        if (node.ending != nullptr) longer.forms = checksum(node.ending->form, longer.forms);
        paths_[node.end].push_back(longer);
      }
    }
  }

  void spell(const Path& path, Readings& owner, std::vector<Morpheme>& morphemes) const {
    if (path.node == nullptr) return;
    spell(*path.before, owner, morphemes);
    const Morpheme guessed = guess(*path.node, owner.text);
    for (Morpheme morpheme : path.node->morphemes.empty() ? std::span(&guessed, 1) : path.node->morphemes) {
      morpheme.begin += path.node->begin * kSyllableBytes;
      morpheme.end += path.node->begin * kSyllableBytes;
      if (!morphemes.empty() && morphemes.back().tag == Tag::kRoot && morpheme.tag == Tag::kVerbSuffix) {
        Morpheme& root = morphemes.back();
        root = {owner.joined_forms.emplace_front(root.form).append(morpheme.form), root.begin, morpheme.end,
                Tag::kVerb};
      } else {
        morphemes.push_back(morpheme);
      }
    }
    if (const Morpheme* ending = path.node->ending) {
      const size_t end = path.node->end * kSyllableBytes;
      morphemes.push_back({ending->form, static_cast<uint8_t>(end - ending->form.size()),
                           static_cast<uint8_t>(end), Tag::kEnding});
    }
  }

  std::shared_ptr<const Readings> collect() const {
    const auto result = std::make_shared<Readings>(std::string(query_.text));
    std::vector<uint64_t> analyses;
    std::array<int, 256> readings{};
    std::vector<Morpheme> morphemes;
    for (const Path& path : paths_[size_]) {
      morphemes.clear();
      spell(path, *result, morphemes);
      const bool is_finer = !analyses.empty() && stems(morphemes) > stems(result->morphemes[0]);
      const int margin = std::ranges::any_of(morphemes, &Morpheme::guessed) ? kGuessMargin
                         : is_finer                                         ? kCloseMargin
                                                                            : kMargin;
      if (path.estimate() > paths_[size_][0].estimate() + margin) continue;
      const uint64_t forms = hash_forms(0, morphemes);
      const size_t analysis = std::ranges::find(analyses, forms) - analyses.begin();
      if (analysis == kMostAnalyses || ++readings[analysis] > kMostReadings) continue;
      if (analysis == analyses.size()) analyses.push_back(forms);
      result->all.push_back(
          {{path.left, path.node->contexts.right}, path.cost, static_cast<uint8_t>(analysis)});
      result->morphemes.add(morphemes);
    }
    result->analyses = analyses.size();
    return result;
  }

  const ReadingSearch& owner_;
  const Query& query_;
  size_t size_;
  std::vector<std::vector<Node>> nodes_;  // by where they begin
  std::vector<std::vector<Path>> paths_;  // by where they end
  int limit_ = INT_MAX;
  HashSet<uint64_t> seen_;
};

ReadingSearch::ReadingSearch(const Lexicon& lexicon)
    : lexicon_(lexicon), nouns_{lexicon.contexts("나무", "NNG,*"), lexicon.contexts("사람", "NNG,*")} {
  const auto right = [&](std::string_view word, std::string_view tag = "") {
    return lexicon.contexts(word, tag).right;
  };
  const auto left = [&](std::string_view word, std::string_view tag = "") {
    return lexicon.contexts(word, tag).left;
  };
  for (const auto& [form, example] : {std::pair("ㅂ니다", "합니다"),
                                      {"ㅂ니까", "합니다"},
                                      {"ㅂ시다", "합니다"},
                                      {"ㄴ다", "한다"},
                                      {"ㄴ", "한"},
                                      {"ㄹ", "할"},
                                      {"ㅁ", "함"}})
    fused_endings_.push_back({{.form = form, .tag = Tag::kEnding}, right(example, "VV+E")});
  before_[0] = {0, right("을", "JKO"), right("는", "ETM"), right("고", "EC"), right("1"), nouns_[1].right};
  before_[1] = {right("a"), right("1"), right(")"), right("("), nouns_[0].right, nouns_[1].right};
  after_ = {0, left("."), left("수", "NNB,"), left("하", "VV"), left("있", "VX"), nouns_[1].left};
}

std::shared_ptr<const Readings> ReadingSearch::find(const Query& query) const {
  return Search(*this, query).run();
}

}  // namespace termwise::korean
