// Stored glossaries made ready for matching, each laid over a model's own.
#pragma once

#include <future>
#include <list>

#include "server/glossary_store.h"
#include "server/models.h"

namespace termwise::server {

// Safe to use from several threads at once.
class GlossaryCache {
 public:
  using Notice = std::function<void()>;

  explicit GlossaryCache(const GlossaryStore& store) : store_(store) {}

  // An earlier one wins. Each must have a dictionary for the model's languages. `before_waiting` is called
  // if the result is not ready yet.
  Glossary get(const Model& model, const std::vector<std::string>& ids, const Notice& before_waiting);

 private:
  struct Entry {
    std::string key;
    size_t size;
    std::shared_future<Glossary> glossary;
  };

  Glossary find_or_make(const std::string& key, size_t size, const Notice& before_waiting,
                        const std::function<Glossary()>& make);

  const GlossaryStore& store_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // the last to be used first
};

}  // namespace termwise::server
