// A CUPTI whose records are what the program hands to stand_in_record. As in NVIDIA's, they lie in the client's buffer
// until that is full or flushed.
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "cupti/cupti_api.hpp"

using namespace heddle::cupti;

namespace {

/// Stands before each record.
using Length = std::uint64_t;

std::recursive_mutex mutex;
BufferRequest request = nullptr;
BufferReturn give_back = nullptr;
std::uint64_t enabled_kinds = 0;
std::uint8_t* buffer = nullptr;
std::size_t capacity = 0;
std::size_t used = 0;
std::atomic<std::size_t> dropped = 0;

int setting(const char* name, int otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::atoi(value) : otherwise;
}

}  // namespace

extern "C" {
// NOLINTBEGIN(readability-identifier-naming)

Result cuptiGetVersion(std::uint32_t* version) {
    *version = setting("STAND_IN_CUPTI_VERSION", 130001);
    return success;
}

Result cuptiGetResultString(Result /*result*/, const char** name) {
    *name = "CUPTI_ERROR_OF_THE_STAND_IN";
    return success;
}

Result cuptiActivityRegisterCallbacks(BufferRequest on_request, BufferReturn on_return) {
    request = on_request;
    give_back = on_return;
    return success;
}

Result cuptiActivityEnable(Kind kind) {
    const Result result = setting("STAND_IN_CUPTI_ERROR", success);
    enabled_kinds |= result == success ? std::uint64_t{1} << static_cast<int>(kind) : 0;
    return result;
}

Result cuptiActivityFlushAll(std::uint32_t /*flags*/) {
    const std::scoped_lock lock(mutex);
    if (buffer != nullptr) {
        give_back(nullptr, 0, buffer, capacity, used);
    }
    buffer = nullptr;
    capacity = used = 0;
    return success;
}

Result cuptiActivityGetNextRecord(std::uint8_t* first, std::size_t size, Record** record) {
    auto* last = reinterpret_cast<std::uint8_t*>(*record);
    std::uint8_t* next = last == nullptr ? first : last + reinterpret_cast<Length*>(last)[-1];
    if (next == first + size) {
        return no_more_records;
    }
    *record = reinterpret_cast<Record*>(next + sizeof(Length));
    return success;
}

Result cuptiActivityGetNumDroppedRecords(CUctx_st* /*context*/, std::uint32_t /*stream*/, std::size_t* count) {
    *count = dropped.exchange(0);
    return success;
}

// NOLINTEND(readability-identifier-naming)

void stand_in_record(const Record* record, int bytes) {
    const std::scoped_lock lock(mutex);
    if ((enabled_kinds >> static_cast<int>(record->kind) & 1) == 0) {
        return;
    }
    const Length length = bytes;
    if (used + sizeof length + length > capacity) {
        cuptiActivityFlushAll(0);
        std::size_t most_records = 0;
        request(&buffer, &capacity, &most_records);
    }
    std::memcpy(buffer + used, &length, sizeof length);
    std::memcpy(buffer + used + sizeof length, record, length);
    used += sizeof length + length;
}

void stand_in_drop(int count) {
    dropped += count;
}

int stand_in_holds_records() {
    const std::scoped_lock lock(mutex);
    return used != 0 ? 1 : 0;
}
}
