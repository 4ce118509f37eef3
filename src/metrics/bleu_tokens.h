// The tokenizers that BLEU is reported with: mteval-v13a's, and sacreBLEU's for Chinese.
#pragma once

#include <string>
#include <vector>

namespace termwise {

std::vector<std::string> tokens_13a(std::string_view line);
std::vector<std::string> tokens_zh(std::string_view line);

}  // namespace termwise
