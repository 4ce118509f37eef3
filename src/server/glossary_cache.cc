#include "server/glossary_cache.h"

#include "server/http.h"

namespace termwise::server {
namespace {
constexpr size_t kMostGlossariesInRequest = 5;
constexpr size_t kMostEntries = 64;
constexpr size_t kMostTerms = 500'000;
}  // namespace

Glossary GlossaryCache::get(const Model& model, const std::vector<std::string>& ids,
                            const Notice& before_waiting) {
  if (ids.empty()) return model.glossary;
  if (ids.size() > kMostGlossariesInRequest)
    fail("a request may name at most {} glossaries", kMostGlossariesInRequest);
  const Pair pair{model.languages.source.code(), model.languages.target.code()};
  return store_.read([&](Shelf& shelf) {
    std::string key =
        fmt::format("{} {} {}", model.languages.source.tag(), model.languages.target.tag(), model.name);
    size_t size = model.glossary.terms().size();
    for (const std::string& id : ids) {
      const StoredGlossary glossary = shelf.find(id);
      const StoredGlossary::Dictionary* dictionary = glossary.find(pair);
      if (dictionary == nullptr) fail("glossary {} has no dictionary from {} to {}", id, pair.from, pair.to);
      key.append("\n").append(dictionary->revision);
      size += dictionary->sources;
    }
    return find_or_make(key, size, before_waiting, [&] {
      std::vector<Glossary> layers;
      for (const std::string& id : ids)
        layers.emplace_back(shelf.terms(id, pair), model.languages.source.tag(),
                            model.languages.target.tag());
      layers.push_back(model.glossary);
      return Glossary::merge(layers);
    });
  });
}

Glossary GlossaryCache::find_or_make(const std::string& key, size_t size, const Notice& before_waiting,
                                     const std::function<Glossary()>& make) {
  std::unique_lock lock(mutex_);
  if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
    const std::shared_future<Glossary> glossary = found->glossary;
    lock.unlock();
    if (glossary.wait_for(std::chrono::seconds(0)) != std::future_status::ready) before_waiting();
    return glossary.get();
  }
  size_t terms = size;
  size_t count = 1;
  entries_.remove_if(
      [&](const Entry& entry) { return (terms += entry.size) > kMostTerms || ++count > kMostEntries; });
  std::promise<Glossary> promise;
  entries_.push_front({key, size, promise.get_future()});
  lock.unlock();
  try {
    before_waiting();
    const Glossary glossary = make();
    promise.set_value(glossary);
    return glossary;
  } catch (...) {
    promise.set_exception(std::current_exception());
    lock.lock();
    entries_.remove_if([&](const Entry& entry) { return entry.key == key; });
    throw;
  }
}

}  // namespace termwise::server
