#include "cpu/model_name.hpp"

#include <fstream>

namespace heddle::cpu {

std::string model_name(const std::filesystem::path& proc) {
    if (std::string board; std::getline(std::ifstream(proc / "device-tree/model"), board, '\0') && !board.empty()) {
        return board;
    }
    std::ifstream facts(proc / "cpuinfo");
    for (std::string line; std::getline(facts, line);) {
        if (const auto colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2);
        }
    }
    return "CPU";
}

}  // namespace heddle::cpu
