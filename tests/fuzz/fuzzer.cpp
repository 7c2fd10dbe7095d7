// libFuzzer's entry points: heddle-fuzz --TARGET CORPUS [OPTION...]. With no argument it lists the targets.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "targets.hpp"

namespace {

heddle::fuzz::Target chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    for (const heddle::fuzz::Target& target : heddle::fuzz::all_targets()) {
        if (*count < 3) {
            std::puts(target.name);
        } else if ((*arguments)[1] == std::string("--") + target.name) {
            chosen = target;
        }
    }
    if (chosen.run == nullptr) {
        std::exit(*count == 1 ? 0 : 2);
    }
    const std::filesystem::path corpus = (*arguments)[2];
    for (int number = 0; const std::string& seed : chosen.seeds()) {
        if (std::filesystem::is_directory(corpus)) {
            heddle::fuzz::written(corpus / ("seed-" + std::to_string(++number)), seed);
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    heddle::fuzz::takes(chosen, std::string(bytes, size));
    return 0;
}
