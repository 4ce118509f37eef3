#include "termwise/texts.h"

#include <utility>

#include "base/strings.h"
#include "documents/readers.h"
#include "pipeline/joined_report.h"

namespace termwise {
namespace {

using documents::Render;

Render read_text(const std::string& text, const std::string& name, documents::Passages& passages) {
  if (passages.options.markup == Markup::kXml) return documents::read_xml_text(text, name, passages);
  const auto patch = std::make_shared<documents::Patch>(TextFile(text, name));
  const Span whole{0, patch->text().size()};
  if (passages.options.markup == Markup::kHtml) {
    documents::add_html(*patch, whole, passages);
  } else if (InlineText run = InlineText::of(patch->text()); run.has_words()) {
    passages.set_line_ends(run, false);
    const documents::Passage& passage = passages.add_prose(run, {});
    passages.lines.back().is_label = true;
    patch->change(whole, [&passage] { return passage.write([](auto part) { return std::string(part); }); });
  }
  return [patch] { return patch->write(); };
}

// The lines of several texts, and the way back from their translations.
class Texts {
 public:
  Texts(std::span<const std::string> texts, const Translator& translator, const TextOptions& options)
      : texts_(texts) {
    if (options.markup != Markup::kNone ||
        options.splitting.value_or(Splitting::kLinesAndPunctuation) != Splitting::kLinesAndPunctuation)
      passages_.emplace("text", DocumentOptions{translator.from(), translator.to()}, options);
    for (const std::string& text : texts) {
      const std::string name = fmt::format("text {}", firsts_.size());
      if (text.contains('\0') || find_invalid_utf8(text) != std::string::npos)
        fail("{}: it holds a NUL or is not UTF-8", name);
      if (passages_) {
        writers_.push_back(read_text(text, name, *passages_));
      } else {
        for (const char* done = text.data(); const std::string_view line : split_any(text, "\n")) {
          lines_.push_back({std::string(line)});
          feeds_.push_back(line.data() - std::exchange(done, line.end()));
        }
      }
      firsts_.push_back(passages_ ? passages_->lines.size() : lines_.size());
    }
    if (passages_) lines_ = passages_->lines;
    for (Line& line : lines_) {
      line.terms = options.terms;
      line.is_one_sentence = options.splitting == Splitting::kNothing;
    }
  }

  const std::vector<Line>& lines() const { return lines_; }

  std::vector<Translation> join(std::vector<Translation> translations) {
    if (passages_) passages_->translations = translations;
    std::vector<Translation> results;
    for (size_t i = 0; i < texts_.size(); ++i) {
      const std::span own = std::span(translations).subspan(firsts_[i], firsts_[i + 1] - firsts_[i]);
      Translation& result = results.emplace_back(report(i, own));
      for (size_t rank = 0; rank == 0 || promote(own, rank); ++rank)
        result.candidates.push_back(write(i, own));
      result.plain_source = texts_[i];
      result.plain_output = result.text();
    }
    return results;
  }

 private:
  // Moves each line's candidate of this rank to the front. A line without one keeps its last.
  static bool promote(std::span<Translation> translations, size_t rank) {
    bool has_more = false;
    for (Translation& line : translations) {
      if (rank >= line.candidates.size()) continue;
      line.candidates[0] = line.candidates[rank];
      has_more = true;
    }
    return has_more;
  }

  Candidate write(size_t text, std::span<const Translation> own) const {
    Candidate whole;
    for (const Translation& line : own) whole.score += line.candidates[0].score;
    if (passages_) return {writers_[text](), whole.score};
    for (size_t line = firsts_[text]; const Translation& translation : own)
      whole.text.append(feeds_[line++], '\n').append(translation.text());
    whole.text.append(texts_[text], texts_[text].find_last_not_of('\n') + 1);
    return whole;
  }

  Translation report(size_t text, std::span<const Translation> own) const {
    JoinedReport report;
    for (size_t i = 0, line = firsts_[text]; i < own.size(); ++i, ++line)
      passages_ ? report.add(own[i]) : report.add(own[i], lines_[line].text, feeds_[line]);
    return report.take();
  }

  std::span<const std::string> texts_;
  std::optional<documents::Passages> passages_;
  std::vector<Render> writers_;
  std::vector<Line> lines_;
  std::vector<size_t> feeds_;      // before each line, if there are no passages
  std::vector<size_t> firsts_{0};  // the first line of each text
};

}  // namespace

std::vector<Translation> translate_texts(const Translator& translator, std::span<const std::string> texts,
                                         const Glossary& glossary, const TranslateOptions& options,
                                         const TextOptions& text_options) {
  Texts parts(texts, translator, text_options);
  return parts.join(translator.translate(parts.lines(), glossary, options));
}

}  // namespace termwise
