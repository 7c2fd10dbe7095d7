#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <heddle/heddle.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace heddle::testing {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

template <class... Parts>
auto refused(heddle_status status, const Parts&... parts) {
    return ::testing::Throws<Error>(::testing::AllOf(::testing::Property(&Error::status, status),
                                                     ::testing::Property(&Error::what, HasSubstr(parts))...));
}

inline std::string contents_of(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

inline void write(const fs::path& file, const std::string& text) {
    std::ofstream(file, std::ios::binary) << text;
}

/// Gives a test a folder for its plans, and collects the notices.
class WithPlans : public ::testing::Test {
protected:
    WithPlans() {
        std::string name = fs::temp_directory_path() / "heddle plans é-XXXXXX";
        folder = mkdtemp(name.data());
        plan = folder / "plan.json";
        set_notice_handler([this](std::string_view message) { notices.append(message).push_back('\n'); });
    }

    ~WithPlans() override {
        set_notice_handler({});
        heddle_use_selector(nullptr);
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }

    fs::path folder;
    fs::path plan;
    std::string notices;
};

/// Leaves the policy no say, so that a test knows what is chosen.
inline SelectorOptions taking(std::size_t index, SelectorOptions options = {}) {
    options.select = [index](const auto&, auto) { return std::vector{index}; };
    return options;
}

}  // namespace heddle::testing
