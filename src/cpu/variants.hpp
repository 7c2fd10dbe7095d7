// A kernel's machine code, which is made or fetched from the cache when a launch first needs it.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "cpu/plugin_interface.hpp"

namespace heddle::cpu {

/// An object file that the plug-in has loaded.
class Object {
public:
    /// `variables` may be null, and must outlive this.
    Object(const std::string& file, const Object* variables);

    void* address_of(const std::string& symbol) const;

private:
    std::shared_ptr<void> code_;
};

struct LoadedImage {
    explicit LoadedImage(const std::string& bytes);

    plugin::Image image;
    std::optional<Object> variables;
};

/// Any thread may use it. It takes no lock, so that a forked child finds none held.
class Variants {
public:
    /// `kernel` is one of the image's.
    Variants(std::shared_ptr<const LoadedImage> image, const plugin::Image::Kernel& kernel);
    ~Variants();
    Variants(const Variants&) = delete;
    Variants& operator=(const Variants&) = delete;

    const plugin::KernelRecord& find(const plugin::Extent& block);

private:
    struct Variant;

    std::string object_for(const plugin::Extent& block) const;

    std::shared_ptr<const LoadedImage> image_;
    const plugin::Image::Kernel& kernel_;
    std::atomic<Variant*> newest_ = nullptr;
};

}  // namespace heddle::cpu
