#include "tuning/kernel/builds.hpp"

#include <algorithm>
#include <set>

#include "core/buffer.hpp"
#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/notice.hpp"
#include "core/source/includes.hpp"
#include "core/source/options.hpp"
#include "core/source/tokens.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::tuning {
namespace {

std::string digest_of_text(std::string_view text) {
    std::string plain = core::plain_text(text);
    std::erase(plain, '\r');
    return core::digest(plain);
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
    for (const auto& [name, values] : space.options().parameters) {
        const auto defines_it = [&, &name = name](const std::string& one) {
            return one.substr(0, one.find('=')) == name;
        };
        if (std::ranges::any_of(source_.defines, defines_it)) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "{} is both defined and tuned. Give one of the two.", name);
        }
    }
    core::PreparedSource prepared = core::prepare(source_, {});
    std::erase_if(prepared.source.include_folders, core::has_vendor_headers);
    const core::HeaderFiles headers = core::gather_includes(prepared.source, {}).header_files;
    tell_of_unused_names(source_, headers, space.options());
    std::set<std::string> parts;
    for (const auto& [path, header] : headers) {
        parts.insert(digest_of_text(header.text));
    }
    parts.insert(source_.defines.begin(), source_.defines.end());
    std::erase(prepared.source.flags, cpu::plugin::check_flag);
    const SpaceOptions& options = space.options();
    std::string text =
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}", digest_of_text(source_.text), fmt::join(parts, "\n"),
                    fmt::join(prepared.source.flags, "\n"), options.block, options.tile, options.shared_bytes);
    for (const std::string& flag : source_.flags) {
        text += flag.starts_with("-D") || flag.starts_with("-U") ? "\n" + flag : "";
    }
    digest_ = core::digest(text).substr(0, 16);
    if (std::ranges::none_of(source_.include_folders, core::has_vendor_headers)) {
        source_.header_files = headers;
    }
}

void Builds::Contents::write_to(core::Module& module, const std::string& name) {
    const core::Buffer variable = module.variable(name);
    core::upload(variable, {.host = bytes.data(), .element = element, .count = bytes.size() / element.size});
    variable.queue->wait();
}

Build Builds::get(std::size_t index) {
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
    const auto [place, is_new] = builds_.try_emplace(key, promise.get_future());
    const std::shared_future<Build> build = place->second;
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
    std::erase_if(builds_, [](const auto& entry) {
        return is_ready(entry.second) &&
               (result_of(entry.second) == nullptr || entry.second.get().module.use_count() == 1);
    });
}

void Builds::set_variable(const std::string& name, const core::Array& contents) {
    if (contents.buffer != nullptr) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The contents of the variable {} must be a host array, but are a buffer.",
                   name);
    }
    Contents kept{contents.element, {contents.host, contents.host + contents.bytes()}};
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, build] : builds_) {
        if (const Build* made = is_ready(build) ? result_of(build) : nullptr) {
            kept.write_to(*made->module, name);
        }
    }
    variables_[name] = std::move(kept);
}

}  // namespace heddle::tuning
