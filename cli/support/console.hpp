// Results go to stdout; messages and progress go to stderr.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::cli {

void say(std::string_view message);

/// The library's callbacks. Progress shows only on a terminal, and asks to stop after Ctrl-C.
void on_notice(void* user, const char* message);
std::int32_t on_progress(void* user, const char* stage, double done);

void stop_if_interrupted();

/// Fails if stdout does not take it.
void print(std::string_view text);

using Row = std::vector<std::string>;

/// `alignments` has a '<' or a '>' for each column.
void print_table(const std::vector<Row>& rows, std::string_view alignments);

}  // namespace heddle::cli
