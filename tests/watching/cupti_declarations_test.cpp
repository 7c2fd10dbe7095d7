// The plug-in's own declarations of CUPTI, against the headers of any release that it admits.
#if __has_include(<cupti.h>) && __has_include(<cuda.h>)
#include <cupti_activity.h>
#include <cupti_version.h>
#include <gtest/gtest.h>

#include "cupti/cupti_api.hpp"
#include "support/prototypes.hpp"

namespace heddle::cupti {
namespace {

// The records that each release's header says it delivers.
#if CUPTI_API_VERSION >= 130400
using Kernel = CUpti_ActivityKernel13;
#elif CUPTI_API_VERSION >= 130300
using Kernel = CUpti_ActivityKernel12;
#elif CUPTI_API_VERSION >= 130100
using Kernel = CUpti_ActivityKernel11;
#elif CUPTI_API_VERSION >= 130000
using Kernel = CUpti_ActivityKernel10;
#else
using Kernel = CUpti_ActivityKernel9;
#endif

#if CUPTI_API_VERSION >= 130400
using Copy = CUpti_ActivityMemcpy7;
using Fill = CUpti_ActivityMemset5;
#elif CUPTI_API_VERSION >= 26
using Copy = CUpti_ActivityMemcpy6;
using Fill = CUpti_ActivityMemset4;
#else
using Copy = CUpti_ActivityMemcpy5;
using Fill = CUpti_ActivityMemset4;
#endif

#if CUPTI_API_VERSION >= 130500
using PeerCopy = CUpti_ActivityMemcpyPtoP5;
#else
using PeerCopy = CUpti_ActivityMemcpyPtoP4;
#endif

template <class Ours, class Theirs>
void expect_time_and_place() {
    HEDDLE_EXPECT_FIELD(Ours, kind, Theirs, kind);
    HEDDLE_EXPECT_FIELD(Ours, interval.start, Theirs, start);
    HEDDLE_EXPECT_FIELD(Ours, interval.end, Theirs, end);
    HEDDLE_EXPECT_FIELD(Ours, place.device, Theirs, deviceId);
    HEDDLE_EXPECT_FIELD(Ours, place.context, Theirs, contextId);
    HEDDLE_EXPECT_FIELD(Ours, place.stream, Theirs, streamId);
    EXPECT_LE(sizeof(Ours), sizeof(Theirs));
}

TEST(CuptiDeclarations, HaveTheFieldsOfAKernel) {
    expect_time_and_place<KernelRecord, Kernel>();
    HEDDLE_EXPECT_FIELD(KernelRecord, registers, Kernel, registersPerThread);
    HEDDLE_EXPECT_FIELD(KernelRecord, static_shared_bytes, Kernel, staticSharedMemory);
    HEDDLE_EXPECT_FIELD(KernelRecord, dynamic_shared_bytes, Kernel, dynamicSharedMemory);
    HEDDLE_EXPECT_FIELD(KernelRecord, name, Kernel, name);
    HEDDLE_EXPECT_FIELD(KernelRecord, graph, Kernel, graphId);
#define HEDDLE_EXPECT_SHAPE(shape)                                            \
    EXPECT_EQ(offsetof(KernelRecord, shape), offsetof(Kernel, shape##X));     \
    EXPECT_EQ(offsetof(KernelRecord, shape) + 4, offsetof(Kernel, shape##Y)); \
    EXPECT_EQ(offsetof(KernelRecord, shape) + 8, offsetof(Kernel, shape##Z))
    HEDDLE_EXPECT_SHAPE(grid);
    HEDDLE_EXPECT_SHAPE(block);
    HEDDLE_EXPECT_SHAPE(cluster);
}

TEST(CuptiDeclarations, HaveTheFieldsOfCopiesAndFills) {
    expect_time_and_place<TransferRecord, Copy>();
    expect_time_and_place<TransferRecord, PeerCopy>();
    expect_time_and_place<TransferRecord, Fill>();
    HEDDLE_EXPECT_FIELD(TransferRecord, bytes, Copy, bytes);
    HEDDLE_EXPECT_FIELD(TransferRecord, bytes, PeerCopy, bytes);
    HEDDLE_EXPECT_FIELD(TransferRecord, bytes, Fill, bytes);
    HEDDLE_EXPECT_FIELD(TransferRecord, direction, Copy, copyKind);
    HEDDLE_EXPECT_FIELD(TransferRecord, direction, PeerCopy, copyKind);
}

#if CUPTI_API_VERSION >= 23
TEST(CuptiDeclarations, HaveTheFieldsOfAContext) {
#if CUPTI_API_VERSION >= 130100
    using Context = CUpti_ActivityContext4;
#else
    using Context = CUpti_ActivityContext3;
#endif
    EXPECT_GE(CUPTI_API_VERSION, first_version_with_green_units);
    HEDDLE_EXPECT_FIELD(ContextRecord, context, Context, contextId);
    HEDDLE_EXPECT_FIELD(ContextRecord, is_green, Context, isGreenContext);
    HEDDLE_EXPECT_FIELD(ContextRecord, units, Context, numMultiprocessors);
}
#endif

TEST(CuptiDeclarations, HaveNvidiasConstants) {
#define HEDDLE_EXPECT(ours, theirs) EXPECT_EQ(static_cast<int>(ours), int{theirs})
    HEDDLE_EXPECT(success, CUPTI_SUCCESS);
    HEDDLE_EXPECT(no_more_records, CUPTI_ERROR_MAX_LIMIT_REACHED);
    HEDDLE_EXPECT(flush_forced, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    HEDDLE_EXPECT(Kind::copy, CUPTI_ACTIVITY_KIND_MEMCPY);
    HEDDLE_EXPECT(Kind::fill, CUPTI_ACTIVITY_KIND_MEMSET);
    HEDDLE_EXPECT(Kind::context, CUPTI_ACTIVITY_KIND_CONTEXT);
    HEDDLE_EXPECT(Kind::kernel, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    HEDDLE_EXPECT(Kind::peer_copy, CUPTI_ACTIVITY_KIND_MEMCPY2);
    HEDDLE_EXPECT(host_to_device, CUPTI_ACTIVITY_MEMCPY_KIND_HTOD);
    HEDDLE_EXPECT(device_to_host, CUPTI_ACTIVITY_MEMCPY_KIND_DTOH);
    HEDDLE_EXPECT(host_to_array, CUPTI_ACTIVITY_MEMCPY_KIND_HTOA);
    HEDDLE_EXPECT(array_to_host, CUPTI_ACTIVITY_MEMCPY_KIND_ATOH);
    HEDDLE_EXPECT(array_to_array, CUPTI_ACTIVITY_MEMCPY_KIND_ATOA);
    HEDDLE_EXPECT(array_to_device, CUPTI_ACTIVITY_MEMCPY_KIND_ATOD);
    HEDDLE_EXPECT(device_to_array, CUPTI_ACTIVITY_MEMCPY_KIND_DTOA);
    HEDDLE_EXPECT(device_to_device, CUPTI_ACTIVITY_MEMCPY_KIND_DTOD);
    HEDDLE_EXPECT(host_to_host, CUPTI_ACTIVITY_MEMCPY_KIND_HTOH);
    HEDDLE_EXPECT(peer_to_peer, CUPTI_ACTIVITY_MEMCPY_KIND_PTOP);
#define HEDDLE_EXPECT_ATTRIBUTE(field, vendor_name, value) HEDDLE_EXPECT(value, CU_DEVICE_ATTRIBUTE_##vendor_name);
    HEDDLE_CUPTI_GPU_ATTRIBUTES(HEDDLE_EXPECT_ATTRIBUTE)
}

TEST(CuptiDeclarations, HaveNvidiasPrototypes) {
    // NOLINTBEGIN(bugprone-macro-parentheses)
#define HEDDLE_EXPECT_PROTOTYPE(name, parameters) \
    EXPECT_TRUE(testing::has_prototype(static_cast<Result(*) parameters>(nullptr), decltype(&::name){})) << #name;
    // NOLINTEND(bugprone-macro-parentheses)
    HEDDLE_CUPTI_FUNCTIONS(HEDDLE_EXPECT_PROTOTYPE)
    HEDDLE_CUPTI_DRIVER_FUNCTIONS(HEDDLE_EXPECT_PROTOTYPE)
}

}  // namespace
}  // namespace heddle::cupti
#endif
