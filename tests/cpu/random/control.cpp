// Branches, loops and jumps.
#include <fmt/format.h>

#include <algorithm>

#include "writer.hpp"

namespace heddle::testing {

std::pair<std::string, Writer::Scope> Writer::condition(Scope scope) {
    const int roll = dice_.between(1, 100);
    if (roll <= 30) {
        return {"$uniform_test", scope};
    }
    scope.together = roll <= 45 ? std::max<int>(scope.together, warp) : nobody;
    return {roll <= 45 ? "$warp_test" : "$test", scope};
}

void Writer::branch(const Scope& scope) {
    const auto [test, inner] = condition(scope);
    line("if (" + test + ") {");
    statements(inner);
    if (dice_.chance(45)) {
        line("} else {");
        statements(inner);
    }
    line("}");
}

void Writer::ballot_branch(const Scope& scope) {
    const int id = ++last_id_;
    Scope inner = scope;
    inner.together = std::max<int>(scope.together, warp) + 1;
    line("const bool takes# = $test;", id);
    line("const u32 mask# = __ballot_sync(" + scope.mask + ", takes#);", id);
    line("if (takes#) {", id);
    inner.mask = fmt::format("mask{}", id);
    statements(inner);
    if (dice_.chance(45)) {
        line("} else {");
        inner.mask = fmt::format("({} & ~mask{})", scope.mask, id);
        statements(inner);
    }
    line("}");
}

void Writer::choice(const Scope& scope) {
    const bool is_uniform = dice_.chance(30);
    Scope inner = scope;
    inner.together = is_uniform ? scope.together : nobody;
    std::erase_if(inner.exits, [](const Exit& exit) { return exit.jump == "break;"; });
    inner.exits.push_back({"break;", inner.together});
    line(is_uniform ? "switch ($uniform % 6) {" : dice_.pick({"switch ($index % 6) {", "switch ($int & 7) {"}));
    for (const char* label : {"case 0: {", "case 1: case 4: {", "default: {", "case 3: {"}) {
        if (*label == 'c' || dice_.chance(60)) {
            line(label);
            dice_.chance(50) ? statements(inner) : line("$variable = $(3 10 77 -5);");
            line(dice_.chance(75) ? "} break;" : "}");
        }
    }
    line("}");
}

void Writer::loop(const Scope& scope) {
    struct Form {
        int together;
        const char* head;
        const char* tail = "}";
    };
    const Form form = dice_.pick<Form>({
        {block, "for (; j# < $(2 3 4); ++j#) {"},
        {block, "for (const int end = $uniform % 5; j# < end; ++j#) {"},
        {block, "for (j# = $(4 8 16); j# > 0; j# >>= 1) {"},
        {block, "do {", "} while (++j# < p % 4);"},
        {warp, "for (; j# <= tid / 32 % 3; ++j#) {"},
        {nobody, "for (const int end = u32($int) % 6; j# < end; ++j#) {"},
        {nobody, "for (j# = $unsigned % 5; j# < 3; j# += $(1 2)) {"},
        {nobody, "while (j#++ < 4 && $test) {"},
        {nobody, "do {", "} while ($test && ++j# < 4);"},
        {nobody, "for (j# = tid; j# < threads + p % 3 * threads / 2; j# += threads) {"},
        {nobody, "for (j# = gid; j# < n; j# += total) {", "stream[j#] = u32(stream[j#]) + u64($int);"},
    });
    const int id = ++last_id_;
    Scope inner = scope;
    ++inner.loops;
    // A loop that all begin together may still be left by some.
    inner.together = features_.jumps && dice_.chance(35) ? nobody : std::max(scope.together, form.together);
    std::erase_if(inner.exits, [](const Exit& exit) { return exit.jump == "break;" || exit.jump == "continue;"; });
    inner.exits.push_back({"break;", inner.together});
    inner.exits.push_back({"continue;", inner.together});

    line("int j# = 0;", id);
    line(form.head, id);
    std::vector<std::string>& places = grammar_.rule("place").leaves;
    std::vector<std::string>& uniforms = grammar_.rule("uniform").leaves;
    const std::size_t uniform_count = uniforms.size();
    places.insert(places.end(), 3, fmt::format("j{}", id));
    uniforms.insert(uniforms.end(), form.together == block ? 3 : 0, fmt::format("u32(j{})", id));
    statements(inner);
    places.resize(places.size() - 3);
    uniforms.resize(uniform_count);
    line(form.tail, id);
    if (*form.tail != '}') {
        line("}");
    }
    // A counter that is uniform in each turn differs afterwards, where threads left in different turns.
    if (dice_.chance(50)) {
        line(dice_.pick({"note(digest, j#);", "note(digest, middle[j#]);", "$variable = j#;"}), id);
    }
}

void Writer::labelled_loop(const Scope& scope) {
    const int id = ++last_id_;
    Scope inner = scope;
    inner.together = dice_.chance(25) ? scope.together : nobody;
    inner.exits.insert(inner.exits.end(), 3, {fmt::format("goto after{};", id), inner.together});
    line("{");
    loop(inner);
    assignment(inner);
    line("}");
    line("after#:;", id);
}

void Writer::jump(const Scope& scope) {
    const Exit exit = dice_.pick(scope.exits);
    if (exit.together < scope.together) {
        assignment(scope);
        return;
    }
    line(exit.together == nobody ? "if (" + condition(scope).first + ") {" : "if ($uniform_test) {");
    if (dice_.chance(40)) {
        line("$variable = $(1 2 9);");
    }
    line(exit.jump);
    line("}");
}

void Writer::early_return(const Scope& scope) {
    // Two conditions, so that most threads go on.
    line(dice_.chance(25) ? "if (gid >= n) {" : "if (" + condition(scope).first + " && $test) {");
    if (dice_.chance(75)) {
        line("digests[gid] = digest + u32($variable);");
    }
    line("return;");
    line("}");
}

}  // namespace heddle::testing
