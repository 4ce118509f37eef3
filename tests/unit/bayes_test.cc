#include <cmath>

#include "bayes/hyperparameters.h"
#include "exact_seating.h"

namespace termwise::bayes {
namespace {

std::map<std::pair<Dish, uint32_t>, uint32_t> tables_of(const Restaurant& restaurant) {
  std::map<std::pair<Dish, uint32_t>, uint32_t> tables;
  for (const auto& [dish, seating] : restaurant.dishes()) {
    for (const auto [size, count] : seating.groups) tables[{dish, size}] = count;
  }
  return tables;
}

TEST(Restaurant, SumsToOneAndUndoesExactly) {
  const PitmanYor prior{0.6, 2};
  Restaurant restaurant(prior);
  Random random(1);
  Journal journal;
  for (int i = 0; i < 200; ++i) restaurant.seat(i % 4, 0.2, random, journal);
  journal.keep();
  double sum = 0;
  for (Dish dish = 0; dish < 5; ++dish) sum += restaurant.probability(dish, 0.2);
  EXPECT_NEAR(sum, 1, 1e-12);
  const auto before = tables_of(restaurant);
  for (int i = 0; i < 50; ++i) {
    restaurant.unseat(0, random, journal);
    restaurant.seat(1 + i % 4, 0.2, random, journal);
  }
  EXPECT_FALSE(restaurant.dishes().contains(0));
  journal.undo();
  EXPECT_EQ(tables_of(restaurant), before);
  EXPECT_EQ(restaurant.customers(), 200);
}

TEST(Hyperparameters, AreRecoveredFromTheirOwnSeatings) {
  const PitmanYor truth{0.7, 3};
  Random random(2);
  Journal journal;
  std::vector<Restaurant> restaurants(300, Restaurant(truth));
  for (Restaurant& restaurant : restaurants) {
    // With one dish that the base is sure of, customers sit as the process itself would have them.
    for (int i = 0; i < 100; ++i) restaurant.seat(0, 1, random, journal);
  }
  PitmanYor found{0.1, 50};
  for (int i = 0; i < 30; ++i) resample(found, restaurants, random);
  EXPECT_NEAR(found.discount, truth.discount, 0.03);
  EXPECT_NEAR(found.strength, truth.strength, 0.8);
}

}  // namespace
}  // namespace termwise::bayes
