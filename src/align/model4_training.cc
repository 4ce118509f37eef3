#include "align/model4_training.h"

#include "align/hill_climber.h"
#include "align/word_classes.h"

namespace termwise::align {
namespace {

// A direction's model, and where its last climb ended in each pair.
class Side {
 public:
  Side(std::span<const uint8_t> state_classes, std::span<const uint8_t> output_classes, const Text& outputs)
      : model_(state_classes, output_classes),
        outputs_(outputs.sentences),
        alignments_(outputs_.items().size()) {}

  void take_over(size_t sentence, size_t batch, Trellis& posteriors) {
    for (size_t j = 0; j < posteriors.outputs; ++j)
      alignment(sentence)[j] = static_cast<uint16_t>(posteriors.best_state(j) + 1);
    HillClimber(model_, posteriors, outputs_[sentence], alignment(sentence)).count(counts_[batch]);
  }

  void infer(size_t sentence, size_t batch, Trellis& trellis) {
    HillClimber climber(model_, trellis, outputs_[sentence], alignment(sentence));
    climber.climb();
    climber.count(counts_[batch]);
  }

  void end_round() {
    for (std::vector<Model4::Count>& batch : counts_) {
      model_.add(batch);
      batch.clear();
    }
  }

  void update() { model_.update(); }

 private:
  HillClimber::Alignment alignment(size_t sentence) {
    return std::span(alignments_).subspan(outputs_.offset(sentence), outputs_[sentence].size());
  }

  Model4 model_;
  const Rows<WordId>& outputs_;
  std::vector<uint16_t> alignments_;
  std::vector<std::vector<Model4::Count>> counts_{Trainer::kBatchesPerRound};
};

}  // namespace

Rows<Link> align_with_model4(Trainer& trainer, const Distortions& hmms, Symmetrization how) {
  std::array<std::vector<uint8_t>, 2> classes;
  parallel_for(2, [&](size_t side) {
    classes[side] = word_classes(side == 0 ? trainer.source() : trainer.target(), Model4::kClasses);
  });
  std::array sides = {Side(classes[0], classes[1], trainer.target()),
                      Side(classes[1], classes[0], trainer.source())};
  const auto end_round = [&] { parallel_for(2, [&](size_t d) { sides[d].end_round(); }); };
  const auto infer = [&](size_t sentence, size_t batch, Trellises& trellises) {
    for (size_t d = 0; d < 2; ++d) sides[d].infer(sentence, batch, trellises[d]);
  };
  trainer.each_pair(
      [&](size_t sentence, size_t batch, Trellises& trellises) {
        for (size_t d = 0; d < 2; ++d) {
          hmms[d]->infer(trellises[d], {});
          sides[d].take_over(sentence, batch, trellises[d]);
        }
      },
      end_round);
  for (Side& side : sides) side.update();
  for (int pass = 2; pass < kModel4Passes; ++pass) {
    trainer.iterate(infer, end_round, 0);
    for (Side& side : sides) side.update();
  }
  std::vector<Links> links(trainer.source().sentences.size());
  trainer.each_pair(
      [&](size_t sentence, size_t batch, Trellises& trellises) {
        infer(sentence, batch, trellises);
        links[sentence] = best_links(trellises, how);
      },
      end_round);
  return Rows<Link>(links);
}

}  // namespace termwise::align
