#include "pipeline/projection.h"

#include <algorithm>
#include <cmath>

#include "text/tokenizer.h"

namespace termwise {
namespace {

// A word goes inside a pair if more than this share of its links comes from there.
constexpr float kInside = 0.5F;
// Chooses among equals: the pull of the place that a pair had in its sentence.
constexpr float kPositionPull = 0.02F;
// A term or a placeholder outweighs so many words, whose links are only likely.
constexpr float kCertainty = 50;

size_t shared_size(Span a, Span b) {
  return a.overlaps(b) ? std::min(a.end, b.end) - std::max(a.begin, b.begin) : 0;
}
bool holds(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

// The indexes of the items that overlap a span, among items in order.
template <class Items>
Span overlapping(const Items& items, Span span) {
  const auto first =
      std::ranges::partition_point(items, [&](const Span& item) { return item.end <= span.begin; });
  const auto end =
      std::partition_point(first, items.end(), [&](const Span& item) { return item.begin < span.end; });
  return {static_cast<size_t>(first - items.begin()), static_cast<size_t>(end - items.begin())};
}

// A token of the translation, or all those of a term.
struct Word : Token {
  size_t sentence = 0;
  bool is_fixed = false;
  std::vector<std::pair<Span, float>> sources;
  float weight = 0;  // of all its links, with those that count for no source
};

// A pair with what it holds, or a point.
struct Node {
  size_t first_tag;
  size_t last_tag;
  Span source;  // without white space at its ends
  std::vector<Node> children;
  Span target;
  Span words;
  size_t least_words = 0;
  bool is_pinned = false;  // inside a word that the translation has too
};

class Projector {
 public:
  Projector(const Segment& source, const AlignedText& target, const Language& language)
      : source_(source), target_(target) {
    for (const Segment::Sentence& sentence : source.sentences) {
      sentences_.push_back({sentence.begin, sentence.begin + sentence.source.text.size()});
      for (const Token& token : sentence.source.tokens)
        tokens_.push_back({{sentence.begin + token.begin, sentence.begin + token.end}, token.kind});
    }
    find_words(language);
    link_words();
  }

  std::string write() {
    size_t next = 0;
    Node root{.children = read_nodes(next), .target = {0, target_.text.size()}, .words = {0, words_.size()}};
    write_children(root);
    return result_.append(target_.text, written_);
  }

 private:
  void find_words(const Language& language) {
    std::vector<Span> fixed;
    for (const WordLink& place : target_.places) fixed.push_back(place.target);
    std::ranges::sort(fixed, {}, &Span::begin);
    for (size_t s = 0; s < target_.sentences.size(); ++s) {
      const Span sentence = target_.sentences[s];
      for (const Token& token : tokenize(sentence.in(target_.text), language)) {
        const Span span{sentence.begin + token.begin, sentence.begin + token.end};
        const Span places = overlapping(fixed, span);
        if (places.size() > 0 && fixed[places.begin].begin < span.begin && !words_.empty()) {
          words_.back().end = span.end;
          words_.back().kind = TokenKind::kWord;
        } else {
          words_.push_back({{span, token.kind}, s, places.size() > 0});
        }
      }
    }
  }

  // A term's place is certain, so no other word is its translation.
  void link_words() {
    std::vector<Span> placed;
    for (const WordLink& place : target_.places) placed.push_back(place.source);
    const auto add = [&](const WordLink& link, bool is_place) {
      const Span words = overlapping(words_, link.target);
      for (Word& word : std::span(words_).subspan(words.begin, words.size())) {
        if (word.is_fixed != is_place) continue;
        word.weight += link.weight;
        if (is_place || overlapping(placed, link.source).size() == 0)
          word.sources.emplace_back(link.source, link.weight);
      }
    };
    for (const WordLink& link : target_.links) add(link, false);
    for (const WordLink& place : target_.places) add(place, true);
  }

  std::vector<Node> read_nodes(size_t& next) const {
    std::vector<Node> nodes;
    for (; next < source_.tags.size() && source_.tags[next].kind != TagKind::kClose; ++next) {
      Node& node = nodes.emplace_back(next);
      if (source_.tags[next].kind == TagKind::kOpen) node.children = read_nodes(++next);
      node.last_tag = next;
      for (const Node& child : node.children) node.least_words += child.least_words;
      node.least_words = std::max<size_t>(node.least_words, node.first_tag < node.last_tag ? 1 : 0);
      const std::string_view marked =
          trim(Span{source_.tags[node.first_tag].at, source_.tags[next].at}.in(source_.text));
      node.source.begin = marked.data() - source_.text.data();
      node.source.end = node.source.begin + marked.size();
    }
    return nodes;
  }

  // How much of a word is the translation of a span, from 0 to 1.
  float share(const Word& word, Span source) const {
    const Span sentence = sentences_[word.sentence];
    if (holds(source, sentence)) return 1;
    if (word.weight == 0)
      return std::min<float>(kInside - kPositionPull,
                             1.0F * shared_size(source, sentence) / sentence.size() + 0.25F);
    float sum = 0;
    for (const auto& [from, weight] : word.sources)
      sum += weight * shared_size(from, source) / std::max<size_t>(1, std::min(from.size(), source.size()));
    return sum / word.weight;
  }

  float gain(const Word& word, Span source) const {
    const Span from = sentences_[word.sentence];
    const Span to = target_.sentences[word.sentence];
    const float position = from.begin + 1.0F * (word.begin - to.begin) * from.size() / to.size();
    const float distance =
        std::abs(std::clamp<float>(position, source.begin, source.end) - position) / from.size();
    const float own = share(word, source) - kInside - kPositionPull * distance;
    if (word.is_fixed) return own * kCertainty;
    // Punctuation neither joins nor divides.
    const bool counts = word.kind != TokenKind::kPunctuation || holds(source, from) ||
                        !any_char(source.in(source_.text), is_word_char);
    return counts ? own : (own - 1) * kPositionPull;
  }

  // The words of the sentences that a span touches, among `words`.
  Span window(Span source, Span words) const {
    const Span touched = overlapping(sentences_, source);
    if (touched.size() == 0) return {words.begin, words.begin};
    const Span all =
        overlapping(words_, {target_.sentences[touched.begin].begin, target_.sentences[touched.end - 1].end});
    return {std::clamp(all.begin, words.begin, words.end), std::clamp(all.end, words.begin, words.end)};
  }

  // The stretch of free words with the highest gain; empty if none is free.
  template <class IsFree>
  Span best_stretch(Span source, Span words, const IsFree& is_free) const {
    Span best{words.begin, words.begin};
    float most = -INFINITY;
    float sum = 0;
    for (size_t w = words.begin, first = w; w < words.end; ++w) {
      if (sum <= 0 || !is_free(w)) sum = 0, first = w;
      if (!is_free(w)) continue;
      const float own = gain(words_[w], source);
      sum += own;
      const bool is_lone_mark = first == w && own < 0 && words_[w].kind == TokenKind::kPunctuation;
      if (const float score = sum - (is_lone_mark ? 1 : 0); score > most) most = score, best = {first, w + 1};
    }
    return best;
  }

  // Where a point goes: beside the translation of the word that it touched.
  size_t place_point(size_t at, Span words) const {
    const size_t later = overlapping(tokens_, {at, SIZE_MAX}).begin;
    if (later == 0 && (tokens_.empty() || at <= tokens_[0].begin)) return std::min(at, source_.prefix.size());
    const bool leads = later < tokens_.size() && tokens_[later].begin == at &&
                       (tokens_[later - 1].end < at || tokens_[later].kind != TokenKind::kPunctuation);
    const Span token =
        tokens_[leads || (later < tokens_.size() && tokens_[later].begin < at) ? later : later - 1];
    const size_t s = overlapping(sentences_, token).begin;
    if (at >= sentences_[s].end) return target_.sentences[s].end;
    if (at == sentences_[s].begin) return target_.sentences[s].begin;
    const Span best = best_stretch(token, window(token, words), [](size_t) { return true; });
    if (best.size() == 0) return target_.sentences[s].end;
    return leads ? words_[best.begin].begin : words_[best.end - 1].end;
  }

  // Tags inside a word keep their places if the word is the same, as in H2O. So does an initial.
  bool pin(Node& node, Span words) const {
    const Span tokens = overlapping(tokens_, node.source);
    if (tokens.size() != 1 || tokens_[tokens.begin] == node.source ||
        !holds(tokens_[tokens.begin], node.source) || source_.tags[node.first_tag].at != node.source.begin ||
        source_.tags[node.last_tag].at != node.source.end)
      return false;
    const Span token = tokens_[tokens.begin];
    const auto is_same = [&](size_t w) { return words_[w].in(target_.text) == token.in(source_.text); };
    node.words = best_stretch(token, window(token, words), is_same);
    node.is_pinned = node.words.size() > 0;
    if (!node.is_pinned) node.words = best_stretch(token, window(token, words), [](size_t) { return true; });
    if (node.words.size() == 0) return false;
    node.words.end = node.words.begin + 1;
    const Word& word = words_[node.words.begin];
    node.target = {word.begin + (node.source.begin - token.begin),
                   word.begin + (node.source.end - token.begin)};
    if (node.is_pinned) return true;
    node.target = {word.begin, word.begin + first_chars(word.in(target_.text), 1).size()};
    return !word.is_fixed && node.children.empty() && node.source.begin == token.begin &&
           count_chars(node.source.in(source_.text)) == 1 &&
           has_case(first_char(node.source.in(source_.text)));
  }

  // A mark that the pair began or ended with comes inside again.
  template <class IsFree>
  void take_marks(Node& node, Span words, const IsFree& is_free) const {
    const Span tokens = overlapping(tokens_, node.source);
    const auto takes = [&](size_t token, size_t inner, size_t outer) {
      return tokens_[token].kind == TokenKind::kPunctuation &&
             words_[inner].kind != TokenKind::kPunctuation && words_[outer].kind == TokenKind::kPunctuation &&
             is_free(outer) &&
             (words_[outer].in(target_.text) == tokens_[token].in(source_.text) ||
              share(words_[outer], node.source) > kInside);
    };
    if (node.words.begin > words.begin && takes(tokens.begin, node.words.begin, node.words.begin - 1))
      --node.words.begin;
    if (node.words.end < words.end && takes(tokens.end - 1, node.words.end - 1, node.words.end))
      ++node.words.end;
  }

  // A pair needs a word for each pair that it holds, and leaves one for each that has yet to choose.
  template <class IsFree>
  void choose_words(Node& node, Span within, size_t most, const IsFree& is_free) const {
    const Span words = node.source.size() == 0 ? Span{} : window(node.source, within);
    Span& own = node.words = best_stretch(node.source, words, is_free);
    if (own.size() == 0) {
      node.target.begin = node.target.end = place_point(node.source.begin, within);
      return;
    }
    take_marks(node, words, is_free);
    while (own.size() < node.least_words && own.end < words.end && is_free(own.end)) ++own.end;
    while (own.size() < node.least_words && own.begin > words.begin && is_free(own.begin - 1)) --own.begin;
    own.end = std::min(own.end, own.begin + std::max(most, node.least_words));
    node.target = {words_[own.begin].begin, words_[own.end - 1].end};
  }

  // Short pairs choose first, since they have the fewest words to choose from.
  void place_children(Node& parent) const {
    std::vector<Node*> order;
    auto spare = static_cast<ptrdiff_t>(parent.words.size());
    for (Node& node : parent.children) order.push_back(&node), spare -= node.least_words;
    std::ranges::stable_sort(order, {}, [](const Node* node) { return node->source.size(); });
    std::vector<bool> taken(parent.words.size());
    const auto is_free = [&](size_t w) { return !taken[w - parent.words.begin]; };
    for (Node* node : order) {
      if (parent.is_pinned) {
        node->target = node->source.after(parent.target.begin - parent.source.begin);
        node->is_pinned = true;
        continue;
      }
      spare += node->least_words;
      if (!pin(*node, parent.words))
        choose_words(*node, parent.words, std::max<ptrdiff_t>(spare, 0), is_free);
      spare -= node->words.size();
      for (size_t w = node->words.begin; w < node->words.end; ++w) taken[w - parent.words.begin] = true;
    }
    std::ranges::stable_sort(parent.children, {}, [](const Node& node) {
      return std::pair(node.target.begin, node.target.size() > 0);
    });
  }

  // A point that falls inside the pair before it comes after that.
  void write_tag(size_t tag, size_t at) {
    at = std::max(written_, at);
    result_ += Span{written_, at}.in(target_.text);
    written_ = at;
    if (source_.tags[tag].is_padded && result_.ends_with(' ')) result_.pop_back();
    result_ += source_.tags[tag].text;
  }

  void write_children(Node& parent) {
    place_children(parent);
    for (Node& node : parent.children) {
      node.target = {std::clamp(node.target.begin, parent.target.begin, parent.target.end),
                     std::clamp(node.target.end, parent.target.begin, parent.target.end)};
      write_tag(node.first_tag, node.target.begin);
      if (node.last_tag == node.first_tag) continue;
      write_children(node);
      write_tag(node.last_tag, node.target.end);
    }
  }

  const Segment& source_;
  const AlignedText& target_;
  std::vector<Span> sentences_;
  std::vector<Token> tokens_;
  std::vector<Word> words_;
  std::string result_;
  size_t written_ = 0;
};

}  // namespace

void AlignedText::append(const Segment::Sentence& source, const TargetSentence& target, bool with_links) {
  const size_t begin = text.size();
  text += target.text;
  sentences.push_back({begin, text.size()});
  if (!with_links) return;
  for (const WordLink& link : target.links)
    links.push_back({link.source.after(source.begin), link.target.after(begin), link.weight});
  for (size_t c = 0; c < target.places.size(); ++c) {
    if (target.places[c].span.size() > 0)
      places.push_back(
          {source.source.constraints[c].span.after(source.begin), target.places[c].span.after(begin)});
  }
}

std::string with_tags(const Segment& source, const AlignedText& target, const Language& language) {
  return source.tags.empty() ? target.text : Projector(source, target, language).write();
}

}  // namespace termwise
