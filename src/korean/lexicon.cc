#include "korean/lexicon.h"

#include <mecab.h>

#include <boost/unordered/concurrent_flat_map.hpp>

#include "base/fail.h"
#include "base/installation.h"
#include "text/hangul.h"

namespace termwise::korean {

struct Lexicon::Parts {
  std::unique_ptr<MeCab::Model> model;
  // By the address of their features, which lie in the mapped dictionary.
  boost::concurrent_flat_map<const char*, std::unique_ptr<Entry>> entries;

  const Entry* entry(const MeCab::Node& node) {
    const Entry* found = nullptr;
    while (entries.cvisit(node.feature, [&](const auto& item) { found = item.second.get(); }) == 0)
      entries.try_emplace(node.feature,
                          std::make_unique<Entry>(std::string_view(node.surface, node.length), node.feature));
    return found;
  }
};

Path Lexicon::installed() { return installed_data("korean"); }

Lexicon::Lexicon(const Path& folder) : parts_(std::make_unique<Parts>()) {
  for (const std::string_view name : kFiles) {
    if (!std::filesystem::exists(folder / name))
      fail("{}: the Korean lexicon is missing", (folder / name).string());
  }
  std::array<std::string, 5> words = {"termwise", "--rcfile", "/dev/null", "--dicdir", folder.string()};
  std::array<char*, words.size()> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  parts_->model.reset(MeCab::createModel(arguments.size(), arguments.data()));
  if (!parts_->model) fail("{}: cannot open the Korean lexicon: {}", folder.string(), MeCab::getLastError());
}

Lexicon::~Lexicon() = default;

std::vector<Lexicon::Match> Lexicon::matches(std::string_view text) const {
  const std::unique_ptr<MeCab::Lattice> nodes(parts_->model->createLattice());
  const std::string ended(text);  // MeCab looks one character past the end
  std::vector<Match> found;
  for (size_t begin = 0; begin < text.size(); begin += hangul::kSyllableBytes) {
    for (const MeCab::Node* node = parts_->model->lookup(&ended[begin], &ended[text.size()], nodes.get());
         node != nullptr; node = node->bnext) {
      if (node->stat != MECAB_NOR_NODE) continue;
      if (const Entry* entry = parts_->entry(*node); !entry->morphemes().empty())
        found.push_back({begin, begin + node->length, entry, {node->lcAttr, node->rcAttr}, node->wcost});
    }
  }
  return found;
}

Contexts Lexicon::contexts(std::string_view word, std::string_view features) const {
  const std::unique_ptr<MeCab::Lattice> nodes(parts_->model->createLattice());
  const std::string ended(word);
  const MeCab::Node* best = nullptr;
  for (const MeCab::Node* node = parts_->model->lookup(ended.data(), &ended[word.size()], nodes.get());
       node != nullptr; node = node->bnext) {
    if (node->length == word.size() && std::string_view(node->feature).starts_with(features) &&
        (best == nullptr || node->wcost < best->wcost))
      best = node;
  }
  return best == nullptr ? Contexts{} : Contexts{best->lcAttr, best->rcAttr};
}

int Lexicon::connection(uint16_t right, uint16_t left) const {
  return parts_->model->transition_cost(right, left);
}

}  // namespace termwise::korean
