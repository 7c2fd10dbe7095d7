#pragma once

#include <memory>
#include <string_view>

namespace heddle::cpu::plugin {

/// An object file in memory, bound to the run time and ready to run.
class LoadedObject {
public:
    virtual ~LoadedObject() = default;
    virtual void* address_of(const char* symbol) const = 0;
};

/// What the object does not define is sought in `variables`, which may be null, and then in the run time.
std::unique_ptr<LoadedObject> load_object(std::string_view image, const LoadedObject* variables);

}  // namespace heddle::cpu::plugin
