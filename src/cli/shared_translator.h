// A model with its glossary and options. Under mpirun each rank has one, and the first shares out the lines.
#pragma once

#include "cli/commands.h"
#include "mpi/world.h"

namespace termwise::cli {

class SharedTranslator {
 public:
  explicit SharedTranslator(const TranslateArguments& arguments);
  SharedTranslator(const SharedTranslator&) = delete;
  SharedTranslator& operator=(const SharedTranslator&) = delete;
  ~SharedTranslator();

  const std::string& from() const { return from_; }
  const std::string& to() const { return to_; }
  bool has_memory() const { return options_.memory.index() != nullptr; }
  size_t ranks() const { return launch_.size; }

  // For the first rank.
  std::vector<Translation> translate(std::span<const Line> lines);
  // For the others. Returns when the first has no more.
  void follow();

 private:
  std::vector<Translation> translate_here(std::span<const Line> lines) const;
  void join(const TranslateArguments& arguments);

  mpi::Launch launch_ = mpi::Launch::read();
  Translator translator_;
  std::string from_;
  std::string to_;
  Glossary glossary_;
  TranslateOptions options_;
  mpi::World* world_ = nullptr;
};

}  // namespace termwise::cli
