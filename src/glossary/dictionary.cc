#include "glossary/dictionary.h"

#include <hunspell.hxx>
#include <map>

#include "base/installation.h"

namespace termwise {
namespace {
// A server meets new words for ever.
constexpr size_t kMostKnown = 100'000;
}  // namespace

const Dictionary* Dictionary::of(const Language& language) {
  if (!language.has("dictionary")) return nullptr;
  static std::mutex mutex;
  static std::map<std::string, Dictionary> dictionaries;
  const std::scoped_lock lock(mutex);
  const std::string& name = language.list("dictionary")[0];
  return &dictionaries.try_emplace(name, name).first->second;
}

Dictionary::Dictionary(std::string name) : name_(std::move(name)) {}
Dictionary::~Dictionary() = default;

std::vector<std::string> Dictionary::stems(const std::string& word) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = known_.find(word); found != known_.end()) return found->second;
  if (!hunspell_) {
    const std::string path = installed_data(name_ + ".dic").replace_extension();
    hunspell_ = std::make_unique<Hunspell>((path + ".aff").c_str(), (path + ".dic").c_str());
  }
  if (known_.size() == kMostKnown) known_.clear();
  return known_[word] = hunspell_->stem(word);
}

}  // namespace termwise
