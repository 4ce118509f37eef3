// Hash containers, and hashing of number sequences.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <string>
#include <string_view>

namespace termwise {

template <class Key, class Value>
using HashMap = boost::unordered_flat_map<Key, Value>;
template <class Key>
using HashSet = boost::unordered_flat_set<Key>;

struct StringHash : boost::hash<std::string_view> {
  using is_transparent = void;
  using is_avalanching = std::true_type;
};

// These own their keys, and are searched with any string view.
template <class Value>
using StringMap = boost::unordered_flat_map<std::string, Value, StringHash, std::equal_to<>>;
using StringSet = boost::unordered_flat_set<std::string, StringHash, std::equal_to<>>;

// The hash of a sequence with one more item. Stored models depend on it.
constexpr uint64_t extend_hash(uint64_t hash, uint64_t item) {
  hash = (hash + item + 1) * 0x9E3779B97F4A7C15ULL;
  return hash ^ (hash >> 29);
}

// hash + item, from extend_hash(hash, item).
constexpr uint64_t unextend_hash(uint64_t extended) {
  return (extended ^ (extended >> 29) ^ (extended >> 58)) * 0xF1DE83E19937733DULL - 1;
}
static_assert(unextend_hash(extend_hash(1000, 7)) == 1007);

}  // namespace termwise
