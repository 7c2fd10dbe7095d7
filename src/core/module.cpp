#include "core/module.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/os/aside.hpp"
#include "core/source/declarations.hpp"
#include "core/source/tokens.hpp"
#include "core/trace/trace.hpp"

namespace heddle::core {
namespace {

// With no leading "::", and no spaces but those that part two words.
std::string canonical(std::string_view name) {
    std::string text;
    for (const Token& token : tokenize(name)) {
        if (!text.empty() && is_word_character(text.back()) && is_word_character(token.text.front())) {
            text += ' ';
        }
        text += text.empty() && token == "::" ? "" : token.text;
    }
    return text;
}

const CompiledKernel* find_kernel(const CompiledCode& code, std::string_view name) {
    const std::string wanted = canonical(name);
    const auto is_wanted = [&](const std::string& other) { return canonical(other) == wanted; };
    auto found = std::ranges::find_if(code.kernels, [&](const CompiledKernel& kernel) {
        return is_wanted(kernel.signature.name) || std::ranges::any_of(kernel.aliases, is_wanted);
    });
    if (found == code.kernels.end()) {
        found = std::ranges::find(code.kernels, wanted, &CompiledKernel::symbol);
    }
    return found == code.kernels.end() ? nullptr : &*found;
}

const CompiledVariable* find_variable(const CompiledCode& code, std::string_view name) {
    const std::string wanted = canonical(name);
    const auto found = std::ranges::find_if(
        code.variables, [&](const CompiledVariable& variable) { return canonical(variable.name) == wanted; });
    return found == code.variables.end() ? nullptr : &*found;
}

std::string listed(const std::vector<std::string>& names, std::string_view if_none) {
    return names.empty() ? std::string(if_none) : fmt::format("It has: {}.", fmt::join(names, ", "));
}

bool has_template(const CompiledCode& code, std::string_view name) {
    return std::ranges::count(code.templates, canonical(without_arguments(name))) != 0;
}

[[noreturn]] void fail_for_kernel(const Source& source, const CompiledCode& code, std::string_view name,
                                  const std::string& log = {}) {
    std::vector<std::string> names;
    std::vector<std::string> overloads;
    for (const CompiledKernel& kernel : code.kernels) {
        names.push_back(kernel.signature.name);
        if (kernel.signature.name.starts_with(canonical(name) + "(")) {
            overloads.push_back('"' + kernel.signature.name + '"');
        }
    }
    if (!overloads.empty()) {
        fail(HEDDLE_ERROR_NOT_FOUND, "The kernel \"{}\" in {} is overloaded. Ask for one of: {}.", name, source.name,
             fmt::join(overloads, ", "));
    }
    if (has_template(code, name)) {
        fail(HEDDLE_ERROR_NOT_FOUND, R"(The kernel "{0}" in {1} is a template. Give its arguments, as in "{0}<...>".)",
             name, source.name);
    }
    for (const std::string& kernel : code.templates) {
        names.push_back(kernel + "<...>");
    }
    throw Error(HEDDLE_ERROR_NOT_FOUND,
                fmt::format("{} has no kernel named \"{}\". {}", source.name, name,
                            listed(names, "It has no __global__ function at all.")),
                log);
}

[[noreturn]] void fail_for_variable(const Source& source, const CompiledCode& code, std::string_view name) {
    std::vector<std::string> names;
    for (const CompiledVariable& variable : code.variables) {
        if (variable.element.type != HEDDLE_TYPE_NONE) {
            names.push_back(variable.name);
        }
    }
    fail(HEDDLE_ERROR_NOT_FOUND, "{} has no __device__ or __constant__ variable named \"{}\". {}", source.name, name,
         listed(names, "Declare one outside any function."));
}

constexpr std::string_view list_instances =
    "A template instance that is compiled later gets its own copy of each variable. List the instances in the compile "
    "options, so that all share one.";

}  // namespace

Module::Module(Source source, std::shared_ptr<const Compiler> compiler, Device* device)
    : source_(std::move(source)),
      compiler_(std::move(compiler)),
      device_(device),
      first_(build(source_)),
      images_{first_} {
    // A later instance must come from the same headers, though they or the working folder may have changed.
    source_.header_files = std::move(first_->code.header_files);
}

std::shared_ptr<Module::Image> Module::build(const Source& source) const {
    const trace::Span span([&] { return trace::compile_of(source.name); });
    // Each takes a tenth of a second or more. A start that fails here is tried again by the load, which reports it.
    std::future<void> started;
    if (device_ != nullptr && device_->has_yet_to_start()) {
        started = run_aside([this] { device_->default_queue(); });
    }
    auto image = std::make_shared<Image>(Image{compiler_->compile(source)});
    if (device_ != nullptr) {
        image->loaded = device_->load(image->code.image);
    }
    return image;
}

std::shared_ptr<const Kernel> Module::kernel(std::string_view name) {
    {
        const std::scoped_lock lock(mutex_);
        if (auto kernel = take_kernel(name)) {
            return kernel;
        }
    }
    if (name.find('<') == std::string_view::npos) {
        fail_for_kernel(source_, code(), name);
    }
    // With no lock, since a compile is slow and may give a notice.
    Source source = source_;
    source.instances.push_back(canonical(name));
    std::shared_ptr<Image> image;
    try {
        image = build(source);
    } catch (const Error& error) {
        if (error.status() == HEDDLE_ERROR_COMPILE && !has_template(code(), name)) {
            fail_for_kernel(source_, code(), name, error.log());
        }
        throw;
    }
    const std::scoped_lock lock(mutex_);
    images_.push_back(image);
    return take_kernel(name);
}

std::shared_ptr<const Kernel> Module::take_kernel(std::string_view name) {
    if (const auto known = kernels_.find(name); known != kernels_.end()) {
        return known->second;
    }
    const std::string* contested = nullptr;
    for (const std::shared_ptr<Image>& image : images_) {
        const CompiledKernel* compiled = find_kernel(image->code, name);
        if (compiled == nullptr) {
            continue;
        }
        contested = variable_held_elsewhere(*image, *compiled);
        if (contested != nullptr) {
            continue;
        }
        auto kernel = std::make_shared<const Kernel>(
            Kernel{compiled->signature, compiled->path, device_,
                   image->loaded ? image->loaded->function(compiled->symbol, compiled->signature.name) : nullptr});
        for (const CompiledVariable& variable : image->code.variables) {
            if (image->loaded && !variable.is_const && std::ranges::count(compiled->variables, variable.name) != 0) {
                Copies& copies = copies_[variable.name];
                copies.images.insert(image.get());
                copies.may_change = copies.may_change || !variable.in_constant_memory;
            }
        }
        return kernels_.emplace(name, std::move(kernel)).first->second;
    }
    if (contested != nullptr) {
        fail(HEDDLE_ERROR_UNSUPPORTED,
             "The kernel \"{}\" in {} uses the variable {}, of which another copy is in use. {}", name, source_.name,
             *contested, list_instances);
    }
    return nullptr;
}

const std::string* Module::variable_held_elsewhere(Image& image, const CompiledKernel& kernel) const {
    for (const std::string& name : kernel.variables) {
        const auto copies = copies_.find(name);
        if (copies != copies_.end() && copies->second.may_change && !copies->second.images.contains(&image)) {
            return &name;
        }
    }
    return nullptr;
}

Module::Image& Module::image_for_variable(std::string_view name) {
    for (const std::shared_ptr<Image>& image : images_) {
        if (const CompiledVariable* variable = find_variable(image->code, name)) {
            const std::set<Image*>& users = copies_[variable->name].images;
            if (users.size() > 1) {
                fail(HEDDLE_ERROR_UNSUPPORTED, "The variable {} in {} has {} copies in use. {}", name, source_.name,
                     users.size(), list_instances);
            }
            return users.empty() ? *image : **users.begin();
        }
    }
    fail_for_variable(source_, code(), name);
}

Buffer Module::variable(std::string_view name) {
    if (device_ == nullptr) {
        fail(HEDDLE_ERROR_ARGUMENT,
             "{} was compiled for {} with no device, so the variable {} has no memory. "
             "Compile it for a device.",
             source_.name, architecture(), name);
    }
    std::unique_lock lock(mutex_);
    const CompiledCode& declaring = image_for_variable(name).code;
    lock.unlock();
    CompiledVariable type = *find_variable(declaring, name);
    if (type.element.type == HEDDLE_TYPE_NONE) {
        // A macro or a vendor's header declared it.
        Source source = source_;
        source.variables.push_back(type.name);
        for (const CompiledKernel& kernel : declaring.kernels) {
            source.instances.insert(source.instances.end(), kernel.aliases.begin(), kernel.aliases.end());
        }
        const CompiledCode probed = compiler_->compile(source);
        const CompiledVariable* found = find_variable(probed, name);
        if (found == nullptr || found->element.type == HEDDLE_TYPE_NONE) {
            fail_for_variable(source_, code(), name);
        }
        type = *found;
    }
    if (type.is_const) {
        fail(HEDDLE_ERROR_ARGUMENT,
             "The variable {} in {} is const, so kernels may have its value built in and miss a "
             "change. Declare it without const.",
             name, source_.name);
    }
    const std::shared_ptr<Queue> queue = device_->default_queue();
    lock.lock();
    Image& image = image_for_variable(name);
    const std::shared_ptr<Memory> memory = image.loaded->variable(find_variable(image.code, name)->symbol);
    copies_[type.name] = {.images = {&image}, .may_change = true};
    return {.queue = queue, .memory = memory, .element = type.element, .count = memory->size() / type.element.size};
}

}  // namespace heddle::core
