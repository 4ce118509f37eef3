// Training IBM Model 4 in both directions, directly after the HMM as in Och and Ney (2003).
#pragma once

#include "align/em.h"

namespace termwise::align {

// One to take over from the HMM, the iterations, and one to align.
constexpr int kModel4Passes = 5;

Rows<Link> align_with_model4(Trainer& trainer, const Distortions& hmms, Symmetrization how);

}  // namespace termwise::align
