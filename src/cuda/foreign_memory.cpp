#include "cuda/foreign_memory.hpp"

#include <array>

#include "core/error.hpp"
#include "cuda/memory.hpp"

namespace heddle::cuda {
namespace {

class ForeignMemory final : public Memory {
public:
    ForeignMemory(Address address, std::uint64_t size) : address_(address), size_(size) {}

    std::uint64_t address() const override { return address_; }
    std::uint64_t size() const override { return size_; }
    std::byte* host() const override { return nullptr; }
    void prepare_for(Stream& /*stream*/) override {}

private:
    Address address_;
    std::uint64_t size_;
};

void check_range(Context& context, Address address, std::uint64_t bytes) {
    const Context::Scope scope(context);
    int ordinal = -1;
    Address start = 0;
    std::size_t size = 0;
    std::array<int, 3> questions{pointer_device, pointer_range_start, pointer_range_size};
    std::array<void*, 3> answers{&ordinal, &start, &size};
    context.check(context.api().cuPointerGetAttributes(3, questions.data(), answers.data(), address), "wrap memory");
    const std::string& id = context.device().info().id;
    if (size == 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot wrap memory on {}: CUDA has allocated none at {:#x}.", id, address);
    }
    if (ordinal != context.ordinal()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot wrap memory on {}: it is on gpu:{}. Use a queue of that.", id,
                   ordinal);
    }
    if (const std::uint64_t left = size - (address - start); bytes > left) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot wrap {} bytes on {}: their allocation ends after {}.", bytes, id,
                   left);
    }
}

}  // namespace

std::shared_ptr<core::Memory> foreign_memory(Context& context, Address address, std::uint64_t bytes) {
    if (bytes != 0) {
        check_range(context, address, bytes);
    }
    return std::make_shared<ForeignMemory>(address, bytes);
}

}  // namespace heddle::cuda
