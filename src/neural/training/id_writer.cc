#include "neural/training/id_writer.h"

#include "neural/plain/job.h"

namespace termwise::neural {

void IdBlock::add(const Source& source, const Pieces& target) {
  for (size_t i = 0; i < source.pieces.size(); ++i)
    words.push_back(source_word(source.pieces[i], source.roles[i]));
  ends.push_back(words.size());
  words.append_range(target);
  ends.push_back(words.size());
}

void IdWriter::add(const IdBlock& block) {
  for (const uint64_t first = index_.back(); const size_t end : block.ends) index_.push_back(first + end);
  file_.write(bytes_of(std::span(block.words)));
}

void IdWriter::commit() {
  index_.push_back(index_.size() / 2);
  file_.write(bytes_of(std::span(index_)));
  file_.commit();
}

}  // namespace termwise::neural
