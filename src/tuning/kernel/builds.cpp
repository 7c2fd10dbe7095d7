#include "tuning/kernel/builds.hpp"

#include <algorithm>

#include "core/buffer.hpp"
#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/notice.hpp"
#include "core/process.hpp"
#include "core/source/fingerprint.hpp"
#include "core/source/includes.hpp"
#include "core/source/options.hpp"
#include "core/source/tokens.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::tuning {
namespace {

std::string_view name_in(std::string_view define) {
    return define.substr(0, define.find('='));
}

std::string digest_of(const core::Source& source, core::PreparedSource prepared, const core::Closure& closure,
                      const SpaceOptions& options) {
    std::erase(prepared.source.flags, cpu::plugin::check_flag);
    return core::digest(fmt::format("{}\n{}\n{}\n{}", core::fingerprint(source, prepared, closure), options.block,
                                    options.tile, options.shared_bytes))
        .substr(0, 16);
}

/// Not an error, since a vendor's header or pasted tokens may still use the name.
void tell_of_unused_names(const core::Source& source, const core::HeaderFiles& headers, const SpaceOptions& options) {
    std::string text =
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", options.kernel, options.block, options.tile, options.shared_bytes,
                    fmt::join(source.defines, "\n"), fmt::join(source.flags, "\n"), source.text);
    for (const auto& [path, header] : headers) {
        text += "\n" + header.text;
    }
    const std::vector<core::Token> tokens = core::tokenize(text);
    for (const SpaceOptions::Parameter& parameter : options.parameters) {
        if (parameter.name != "block" && std::ranges::count(tokens, parameter.name, &core::Token::text) == 0) {
            core::notice(fmt::format("{} is tuned, but {} and its headers never use it. Check its spelling.",
                                     parameter.name, source.name));
        }
    }
}

bool is_ready(const std::shared_future<Build>& build) {
    return build.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Null if it failed.
const Build* result_of(const std::shared_future<Build>& build) {
    try {
        return &build.get();
    } catch (const std::exception&) {
        return nullptr;
    }
}

}  // namespace

Builds::Builds(core::Device& device, core::Source source, const Space& space)
    : device_(device), source_(std::move(source)), space_(space) {
    for (const SpaceOptions::Parameter& parameter : space.options().parameters) {
        if (std::ranges::count(source_.defines, parameter.name, name_in) != 0) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "{} is both defined and tuned. Give one of the two.", parameter.name);
        }
    }
    // So that their order is no part of the digest.
    std::ranges::stable_sort(source_.defines, {}, name_in);
    core::PreparedSource prepared = core::prepare(source_, {});
    std::erase_if(prepared.source.include_folders, core::has_vendor_headers);
    const core::Closure closure = core::gather_includes(prepared.source, {});
    tell_of_unused_names(source_, closure.header_files, space.options());
    digest_ = digest_of(source_, std::move(prepared), closure, space.options());
    if (std::ranges::none_of(source_.include_folders, core::has_vendor_headers)) {
        source_.header_files = closure.header_files;
    }
}

void Builds::Contents::write_to(core::Module& module, const std::string& name) {
    const core::Buffer variable = module.variable(name);
    core::upload(variable, {.host = bytes.data(), .element = element, .count = bytes.size() / element.size});
    variable.queue->wait();
}

Builds::Slot& Builds::slot_for(const Slots::key_type& key, Use use) {
    if (const auto spare = spare_.find(key);
        use == Use::launch && !launched_.contains(key) && spare != spare_.end() && !spare->second.is_tried) {
        launched_.insert(spare_.extract(spare));
    }
    const bool is_for_launches = use == Use::launch || (use == Use::look && launched_.contains(key));
    Slot& slot = (is_for_launches ? launched_ : spare_)[key];
    // No thread of a forked child will finish its parent's build, and a chosen one that failed may work next time.
    if (slot.build.valid() && (is_ready(slot.build) ? is_for_launches && result_of(slot.build) == nullptr
                                                    : slot.generation != core::fork_generation())) {
        slot = {};
    }
    slot.is_tried = slot.is_tried || use == Use::trial;
    return slot;
}

Build Builds::get(std::size_t index, Use use) {
    const std::string name = space_.kernel(index);
    std::vector<std::string> key = space_.defines(index);
    core::Source source = source_;
    source.defines.insert(source.defines.end(), key.begin(), key.end());
    if (name.find('<') != std::string::npos) {
        source.instances.push_back(name);
    }
    key.push_back(name);

    std::promise<Build> promise;
    std::unique_lock lock(mutex_);
    Slot& slot = slot_for(key, use);
    const bool is_new = !slot.build.valid();
    if (is_new) {
        slot.build = promise.get_future();
        slot.generation = core::fork_generation();
    }
    const std::shared_future<Build> build = slot.build;
    lock.unlock();
    if (is_new) {
        try {
            const auto module = std::make_shared<core::Module>(std::move(source), device_.compiler(), &device_);
            const Build made{module, module->kernel(name)};
            lock.lock();
            for (auto& [variable, contents] : variables_) {
                contents.write_to(*module, variable);
            }
            promise.set_value(made);
        } catch (...) {
            promise.set_exception(std::current_exception());
        }
    }
    return build.get();
}

void Builds::drop_unused() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(spare_, [](const auto& entry) {
        const std::shared_future<Build>& build = entry.second.build;
        return is_ready(build) && (result_of(build) == nullptr || build.get().module.use_count() == 1);
    });
}

void Builds::set_variable(const std::string& name, const core::Array& contents) {
    if (contents.buffer != nullptr) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The contents of the variable {} must be a host array, but are a buffer.",
                   name);
    }
    Contents kept{contents.element, {contents.host, contents.host + contents.bytes()}};
    const std::scoped_lock lock(mutex_);
    for (const Slots* slots : {&launched_, &spare_}) {
        for (const auto& [key, slot] : *slots) {
            if (const Build* made = is_ready(slot.build) ? result_of(slot.build) : nullptr) {
                kept.write_to(*made->module, name);
            }
        }
    }
    variables_[name] = std::move(kept);
}

}  // namespace heddle::tuning
