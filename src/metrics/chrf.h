// chrF (Popović, 2015) on character 6-grams with beta 2, computed as sacreBLEU does.
#pragma once

#include "metrics/ngrams.h"

namespace termwise {

CorpusScore corpus_chrf(const Lines& hypotheses, const std::vector<Lines>& references, bool lowercase);

}  // namespace termwise
