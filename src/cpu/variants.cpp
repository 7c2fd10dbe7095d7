#include "cpu/variants.hpp"

#include <utility>

#include "core/cache.hpp"
#include "core/record.hpp"
#include "core/trace/trace.hpp"
#include "cpu/plugin.hpp"

namespace heddle::cpu {

Object::Object(const std::string& file, const Object* variables) {
    void* const others = variables == nullptr ? nullptr : variables->code_.get();
    void* loaded = nullptr;
    reply_through(loader_gate, [&](plugin::Reply into) {
        return plugin_functions().load(file.data(), file.size(), others, &loaded, into);
    });
    code_ = std::shared_ptr<void>(loaded, plugin_functions().unload);
}

void* Object::address_of(const std::string& symbol) const {
    void* address = plugin_functions().address_of(code_.get(), symbol.c_str());
    if (address == nullptr) {
        core::fail(HEDDLE_ERROR_INTERNAL, "The code that was compiled for the CPU has no {}.", symbol);
    }
    return address;
}

LoadedImage::LoadedImage(const std::string& bytes) {
    core::RecordReader{bytes}(image);
    if (!image.variables.empty()) {
        variables.emplace(image.variables, nullptr);
    }
}

struct Variants::Variant {
    plugin::Extent block;
    Object object;
    const plugin::KernelRecord* record = static_cast<plugin::KernelRecord*>(object.address_of(plugin::variant_symbol));
    Variant* older = nullptr;
};

Variants::Variants(std::shared_ptr<const LoadedImage> image, const plugin::Image::Kernel& kernel)
    : image_(std::move(image)), kernel_(kernel) {}

Variants::~Variants() {
    for (const Variant* variant = newest_; variant != nullptr;) {
        delete std::exchange(variant, variant->older);
    }
}

const plugin::KernelRecord& Variants::find(const plugin::Extent& block) {
    const plugin::Extent wanted = kernel_.is_vectorised ? block : plugin::Extent{};
    for (const Variant* variant = newest_; variant != nullptr; variant = variant->older) {
        if (variant->block == wanted) {
            return *variant->record;
        }
    }
    // Two threads may make the same one, which does no harm.
    auto* made = new Variant{wanted, {object_for(wanted), image_->variables ? &*image_->variables : nullptr}};
    while (!newest_.compare_exchange_weak(made->older, made)) {
    }
    return *made->record;
}

std::string Variants::object_for(const plugin::Extent& block) const {
    const std::string request =
        core::RecordWriter()(plugin::VariantRequest{image_->image.bitcode, kernel_, block}).bytes();
    const core::Cache cache = core::Cache::of_user();
    const std::string key = core::digest(plugin_identity() + request);
    if (std::optional<std::string> object = cache.read(key)) {
        return *std::move(object);
    }
    const core::trace::Span span([&] { return core::trace::compile_of("machine code for " + kernel_.symbol); });
    const std::string object = reply_through(compiler_gate, [&](plugin::Reply into) {
        return plugin_functions().make_variant(request.data(), request.size(), into);
    });
    // The compile has given notice of a cache that cannot be written.
    std::ignore = cache.write(key, object);
    return object;
}

}  // namespace heddle::cpu
