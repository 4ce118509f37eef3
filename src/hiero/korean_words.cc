#include "hiero/korean_words.h"

#include "base/strings.h"
#include "text/particles.h"

namespace termwise::hiero {
namespace {

using korean::Tag;

// Particles and endings are spelled as after a vowel.
std::string marked(std::string form, Tag tag, const Language& korean) {
  if (tag == Tag::kParticle) {
    const auto [size, particle] = agreeing_particle("가", form, korean);
    return '+' + form.replace(0, size, particle);
  }
  if (tag == Tag::kEnding) {
    for (const std::string_view entry : korean.list("endings")) {
      const size_t slash = entry.find('/');
      if (form.starts_with(entry.substr(0, slash)))
        return '-' + form.replace(0, slash, entry.substr(slash + 1));
    }
    return '-' + form;
  }
  return !korean::conjugates(tag) ? form : tag == Tag::kVerb ? form + '-' : '+' + form + '-';
}

bool joins(Tag last, Tag next) {
  return next == Tag::kParticle
             ? last == next
             : next == Tag::kEnding && (last == next || last == Tag::kVerbSuffix || last == Tag::kCopula);
}

}  // namespace

std::vector<SourceWord> plain_morphemes(const korean::Word& word, const korean::Analysis& analysis) {
  std::vector<SourceWord> words;
  for (const korean::Morpheme& morpheme : analysis.morphemes)
    words.push_back(
        {std::string(morpheme.form), {std::string(morpheme.form)}, {word.place(morpheme)}, morpheme.tag});
  return words;
}

std::vector<SourceWord> grouped_morphemes(const korean::Word& word, const korean::Analysis& analysis,
                                          const Language& korean) {
  std::vector<SourceWord> words;
  for (SourceWord& next : plain_morphemes(word, analysis)) {
    next.spelling = marked(std::move(next.spelling), next.tag, korean);
    if (words.empty() || !joins(words.back().tag, next.tag)) {
      words.push_back(std::move(next));
      continue;
    }
    words.back().spelling += next.spelling;
    words.back().token.end = next.token.end;
    words.back().tag = next.tag;
  }
  return words;
}

}  // namespace termwise::hiero
