// Heddle for C++20: the C interface with RAII, ranges and exceptions. It adds no rule of its own.
#pragma once

// IWYU pragma: begin_exports
#include <heddle/heddle.h>

#include <heddle/cpp/array.hpp>
#include <heddle/cpp/buffer.hpp>
#include <heddle/cpp/choice.hpp>
#include <heddle/cpp/choose.hpp>
#include <heddle/cpp/chunks.hpp>
#include <heddle/cpp/clusters.hpp>
#include <heddle/cpp/device.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/kernel.hpp>
#include <heddle/cpp/kmeans.hpp>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/module.hpp>
#include <heddle/cpp/monitor.hpp>
#include <heddle/cpp/partition.hpp>
#include <heddle/cpp/plan.hpp>
#include <heddle/cpp/queue.hpp>
#include <heddle/cpp/reductions.hpp>
#include <heddle/cpp/scenarios.hpp>
#include <heddle/cpp/selector.hpp>
#include <heddle/cpp/stack.hpp>
#include <heddle/cpp/trace.hpp>
#include <heddle/cpp/tunable.hpp>
#include <heddle/cpp/zones.hpp>
// IWYU pragma: end_exports
