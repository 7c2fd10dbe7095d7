// A tunable kernel's compiled candidates.
#pragma once

#include <cstdint>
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

    /// Trials and launches never share a build, since not all of a module's variables can be put back.
    enum class Use : std::uint8_t { look, trial, launch };

    Build get(std::size_t index, Use use = Use::look);
    /// Drops every build that no caller holds and no launch uses.
    void drop_unused();
    void set_variable(const std::string& name, const core::Array& contents);

private:
    struct Contents {
        core::Element element;
        std::vector<std::byte> bytes;

        void write_to(core::Module& module, const std::string& name);
    };

    struct Slot {
        std::shared_future<Build> build;
        std::uint32_t generation = 0;  ///< Of the process whose thread makes it.
        bool is_tried = false;
    };
    /// By the defines and the kernel's name.
    using Slots = std::map<std::vector<std::string>, Slot>;

    /// The caller holds the lock.
    Slot& slot_for(const Slots::key_type& key, Use use);

    core::Device& device_;
    core::Source source_;
    const Space& space_;
    std::string digest_;
    std::mutex mutex_;
    Slots spare_;
    Slots launched_;
    std::map<std::string, Contents> variables_;
};

}  // namespace heddle::tuning
