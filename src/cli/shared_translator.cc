#include "cli/shared_translator.h"

#include <numeric>

#include "base/fail.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "mpi/installed.h"
#include "neural/device/worker.h"

namespace termwise::cli {

SharedTranslator::SharedTranslator(const TranslateArguments& arguments)
    : translator_(open_translator(arguments)),
      from_(arguments.glossary.options.from.empty() ? translator_.from() : arguments.glossary.options.from),
      to_(arguments.glossary.options.to.empty() ? translator_.to() : arguments.glossary.options.to),
      glossary_(read_glossary(arguments.glossary, from_, to_)),
      options_(arguments.options) {
  options_.memory =
      Memory::read(arguments.memories, from_, to_, {.encoding = arguments.glossary.options.tables.encoding});
  if (launch_.rank == 0) {
    std::ranges::for_each(glossary_.notes(), say);
    std::ranges::for_each(options_.memory.notes(), say);
  }
  if (launch_.size > 1) join(arguments);
}

// A rank with an older copy of the glossary would break its promise unseen.
void SharedTranslator::join(const TranslateArguments& arguments) {
  uint64_t own = checksum(fmt::format("{} {} {} {} {} {} {} {} {} {} {}", TERMWISE_VERSION,
                                      arguments.input.string(), arguments.output.string(),
                                      arguments.model.string(), from_, to_, options_.beam, options_.n_best,
                                      options_.length_penalty, options_.enforce, arguments.memories.size()));
  own = checksum(to_message(std::vector<Line>{{.terms = glossary_.entries()}}), own);
  mpi::World& world = mpi::join(launch_, mpi::plug_in_path());
  uint64_t first = own;
  world.broadcast(&first, sizeof(first), 0);
  if (first != own)
    fail<UsageError>("rank {} has other arguments or another glossary than the first; give all the same",
                     launch_.rank);
  world_ = &world;
}

SharedTranslator::~SharedTranslator() {
  // A rank that fails just ends, and the launcher then ends the others.
  if (world_ == nullptr || std::uncaught_exceptions() > 0) return;
  for (int rank = 1; launch_.rank == 0 && rank < launch_.size; ++rank) world_->send(nullptr, 0, rank);
  world_->leave();
}

std::vector<Translation> SharedTranslator::translate_here(std::span<const Line> lines) const {
  return translator_.translate(lines, glossary_, options_);
}

std::vector<Translation> SharedTranslator::translate(std::span<const Line> lines) {
  if (world_ == nullptr) return translate_here(lines);
  // Dealt by length, to and fro, so that the ranks finish together.
  std::vector<size_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return lines[i].text.size(); });
  const auto rank_of = [&](size_t turn) {
    return turn / ranks() % 2 == 0 ? turn % ranks() : ranks() - 1 - turn % ranks();
  };
  std::vector<std::vector<Line>> shares(ranks());
  for (size_t turn = 0; turn < order.size(); ++turn) shares[rank_of(turn)].push_back(lines[order[turn]]);
  for (int rank = 1; rank < launch_.size; ++rank) mpi::send(*world_, to_message(shares[rank]), rank);

  std::vector<Answer> answers(1);
  std::exception_ptr own_error;
  try {
    answers[0].translations = translate_here(shares[0]);
  } catch (const Error&) {
    own_error = std::current_exception();
  }
  // Even after an error, since the next file of a folder may still be translated.
  for (int rank = 1; rank < launch_.size; ++rank) answers.push_back(answer_in(mpi::receive(*world_, rank)));
  if (own_error) std::rethrow_exception(own_error);
  for (size_t rank = 1; rank < ranks(); ++rank) {
    if (!answers[rank].error.empty()) fail("rank {}: {}", rank, answers[rank].error);
  }
  std::vector<Translation> translations(lines.size());
  for (size_t turn = 0; turn < order.size(); ++turn)
    translations[order[turn]] = std::move(answers[rank_of(turn)].translations.at(turn / ranks()));
  return translations;
}

void SharedTranslator::follow() {
  for (std::string message; !(message = mpi::receive(*world_, 0)).empty();) {
    Answer answer;
    try {
      answer.translations = translate_here(lines_in(message));
    } catch (const neural::DeviceError&) {
      throw;
    } catch (const Error& error) {
      answer.error = error.what();
    }
    mpi::send(*world_, to_message(answer), 0);
  }
}

}  // namespace termwise::cli
