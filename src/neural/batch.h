// Sentences that are decoded together, a step at a time. Others may join as they end.
#pragma once

#include <list>

#include "neural/beam.h"
#include "neural/stepper.h"

namespace termwise::neural {

class Batch {
 public:
  // Whoever asked for a sentence.
  struct Owner;
  struct Sentence {
    const Task* task;
    std::vector<Result>* results;  // gets one for each goal
    Owner* owner;
  };
  using Test = std::function<bool(const Sentence&)>;

  // Both must outlive it.
  Batch(const Runtime& runtime, const Subwords& subwords)
      : shape_(runtime.shape), subwords_(subwords), stepper_(runtime.make_stepper()) {}

  size_t rows() const;
  size_t source_pieces() const;
  bool holds(const Owner& owner) const;

  void add(std::span<const Sentence> sentences);
  // These two return the sentences that have left.
  std::vector<Sentence> step();
  std::vector<Sentence> drop(const Test& is_unwanted);

 private:
  struct Running : Sentence {
    Encoding encoding;
    Frontier frontier;
    std::vector<Beam> beams;
  };

  const Architecture& shape_;
  const Subwords& subwords_;
  std::unique_ptr<Stepper> stepper_;
  std::list<Running> running_;
};

}  // namespace termwise::neural
