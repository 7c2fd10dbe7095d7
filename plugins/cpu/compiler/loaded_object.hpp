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

std::unique_ptr<LoadedObject> load_object(std::string_view image);

}  // namespace heddle::cpu::plugin
