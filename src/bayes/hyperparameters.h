// Resampling the discount and strength of a Pitman-Yor process, by slice sampling (Neal, 2003).
#pragma once

#include "bayes/restaurant.h"

namespace termwise::bayes {

// Draws from the posterior given the restaurants that share `prior`. A priori the discount is uniform, and
// the strength is exponential with mean 1.
void resample(PitmanYor& prior, std::span<const Restaurant> restaurants, Random& random);

}  // namespace termwise::bayes
