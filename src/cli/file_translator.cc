#include "cli/file_translator.h"

#include <fmt/format.h>

#include <utility>

#include "text/unicode.h"

namespace termwise::cli {
namespace {
// Enough to fill every thread's batches, and few enough that the bar moves.
constexpr size_t kBatchLines = 1000;
}  // namespace

FileTranslator::FileTranslator(const TranslateArguments& arguments, uint64_t total_bytes)
    : arguments_(arguments), translator_(arguments), total_bytes_(static_cast<double>(total_bytes)) {
  if (arguments.report) report_.emplace(*arguments.report, translator_.from(), translator_.to());
}

void FileTranslator::add(const FileJob& job) {
  if (!job.format) return add_text(job);
  ByteReader reader(job.input);
  std::string bytes = reader.read_all(Document::kLargest);
  const size_t size = bytes.size();
  waiting_.push_back({job, size,
                      Document(std::move(bytes), reader.name(), *job.format,
                               {translator_.from(), translator_.to(), arguments_.redo_drafts,
                                !arguments_.memories.empty()})});
}

void FileTranslator::add_text(const FileJob& job) {
  SourceReader reader(job.input, arguments_.glossary.terms);
  OutputFile output(job.output);
  size_t done = 0;
  for (std::vector<Line> lines; !(lines = reader.next_batch(translator_.ranks())).empty();) {
    for (auto line = lines.begin(); const Translation& translation : translator_.translate(lines)) {
      if (arguments_.list_candidates) {
        for (const Candidate& candidate : translation.candidates)
          output.write(cdec::format_hypothesis(
              done, {std::string(trim(candidate.text)), candidate.features, candidate.score}));
      } else {
        output.write(translation.text() + '\n');
      }
      record(translation, {++done}, job.label);
      advance(static_cast<double>(line++->text.size() + 1));
    }
    // A program at the other end of a pipe may be waiting for these before it sends more.
    output.flush();
    if (report_) report_->flush();
  }
  output.commit();
}

void FileTranslator::flush(bool now) {
  const size_t most = kBatchLines * translator_.ranks();
  size_t count = 0;
  size_t bytes = 0;
  for (const Waiting& file : waiting_) count += file.document.lines().size(), bytes += file.bytes;
  if (!now && count < most && bytes < Document::kLargest / 8) return;
  std::vector<Line> lines;
  for (const Waiting& file : waiting_)
    lines.insert(lines.end(), file.document.lines().begin(), file.document.lines().end());
  std::vector<Translation> translations;
  advance(count == 0 ? static_cast<double>(bytes) : 0);
  while (translations.size() < count) {
    const auto batch =
        std::span(lines).subspan(translations.size(), std::min(most, count - translations.size()));
    std::ranges::move(translator_.translate(batch), std::back_inserter(translations));
    advance(1.0 * bytes * batch.size() / count);
  }
  for (size_t first = 0; auto& [job, size, document] : std::exchange(waiting_, {})) {
    const auto own = std::span(translations).subspan(first, document.lines().size());
    first += own.size();
    write_file(job.output, document.write(own));
    for (size_t i = 0; i < own.size(); ++i) record(own[i], document.origins()[i], job.label);
    for (const std::string& note : document.notes()) bar.note(note);
  }
}

void FileTranslator::record(const Translation& translation, const LineOrigin& origin,
                            const std::string& label) {
  absent_ += translation.absent.size();
  forbidden_ += translation.forbidden.size();
  ++memory_uses_.at(static_cast<size_t>(translation.memory));
  if (report_) report_->add(translation, origin, label);
}

void FileTranslator::advance(double bytes) {
  if (total_bytes_ > 0) bar.show("translating", (done_bytes_ += bytes) / total_bytes_);
}

void FileTranslator::finish() {
  flush(true);
  bar.finish();
  if (report_) report_->commit();
  if (absent_ > 0)
    say(fmt::format("{} of the given terms are not in their lines; --report lists them", absent_));
  if (forbidden_ > 0)
    say(fmt::format("the translation holds {} forbidden terms; --report lists them", forbidden_));
  if (translator_.has_memory()) {
    say(fmt::format("{} segments came from the memory, and {} in part; for {} it broke the glossary",
                    memory_uses_[1], memory_uses_[2], memory_uses_[3]));
  }
}

}  // namespace termwise::cli
