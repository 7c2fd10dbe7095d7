// A tunable kernel's compiled candidates.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/module.hpp"
#include "tuning/kernel/space.hpp"

namespace heddle::tuning {

struct Build {
    std::shared_ptr<core::Module> module;
    std::shared_ptr<const core::Kernel> kernel;
};

/// Candidates that differ in their launch alone share one build. Any thread may use it.
class Builds {
public:
    /// Reads the source's headers now, so that every candidate sees the same. `space` outlives it.
    Builds(core::Device& device, core::Source source, const Space& space);

    /// It changes with the text, the headers, the options and the launch's expressions, but not with paths, line ends
    /// or checked mode.
    const std::string& digest() const { return digest_; }

    Build get(std::size_t index);
    /// Drops every build that no caller holds.
    void drop_unused();
    void set_variable(const std::string& name, const core::Array& contents);

private:
    struct Contents {
        core::Element element;
        std::vector<std::byte> bytes;

        void write_to(core::Module& module, const std::string& name);
    };

    core::Device& device_;
    core::Source source_;
    const Space& space_;
    std::string digest_;
    std::mutex mutex_;
    std::map<std::vector<std::string>, std::shared_future<Build>> builds_;
    std::map<std::string, Contents> variables_;
};

}  // namespace heddle::tuning
