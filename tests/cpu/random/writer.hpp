#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dice.hpp"
#include "grammar.hpp"

namespace heddle::testing {

/// What one kernel may use. Each leaves much out, since what is absent also decides how it is compiled.
struct Features {
    bool barriers = false;
    bool static_shared = false;
    bool dynamic_shared = false;
    bool shared_atomics = false;
    bool global_atomics = false;
    bool warp_calls = false;
    bool local_arrays = false;
    bool records = false;
    bool jumps = false;
    bool returns = false;
    bool lambda = false;
    bool whole_warps = false;  ///< Of the launch.
};

/// Writes the body of a kernel. These rules keep it free of races:
///
/// - A thread stores only to cells of its own, and the input is never written.
/// - Shared arrays are read anywhere, and written only between two barriers with nothing else between them.
/// - Each tally has one commutative operation.
/// - A barrier or a warp's call stands only where all of its threads are sure to arrive, or to have returned.
class Writer {
public:
    Writer(Dice& dice, const Features& features) : dice_(dice), features_(features), grammar_(dice) {}

    std::string body(int statements);

private:
    /// Who is sure to run a statement together. Each ballot that divides a warp adds one.
    enum Together : int { block = 0, warp = 1, nobody = 100 };

    /// `jump` may be taken only by all of `together` at once.
    struct Exit {
        std::string jump;
        int together;
    };

    struct Scope {
        int together = block;
        std::string mask = "0xffffffff";
        std::vector<Exit> exits;
        int depth = 0;
        int loops = 0;
        bool in_lambda = false;
    };

    // writer.cpp
    /// `#` stands for `id`, which keeps names apart.
    void line(std::string_view pattern, int id = 0);
    void one_of(std::initializer_list<const char*> patterns) { line(dice_.pick(patterns), ++last_id_); }
    void declare_values();
    void declare_memory();
    void finish();
    void statement(const Scope& scope);
    void statements(Scope scope);

    // control.cpp
    /// A condition, and the scope of those who agree on it.
    std::pair<std::string, Scope> condition(Scope scope);
    void branch(const Scope& scope);
    void ballot_branch(const Scope& scope);
    void choice(const Scope& scope);
    void loop(const Scope& scope);
    void labelled_loop(const Scope& scope);
    void jump(const Scope& scope);
    void early_return(const Scope& scope);

    // effects.cpp
    void assignment(const Scope& scope);
    void store(const Scope& scope);
    void guarded_access(const Scope& scope);
    void local_array(const Scope& scope);
    void record(const Scope& scope);
    void call(const Scope& scope);
    void global_atomic(const Scope& scope);
    void shared_atomic(const Scope& scope);
    void barrier(const Scope& scope);
    void shared_write(const Scope& scope);
    void shuffle(const Scope& scope);
    void vote(const Scope& scope);

    Dice& dice_;
    Features features_;
    Grammar grammar_;
    std::string text_;
    int indent_ = 1;
    int last_id_ = 0;
    int statements_left_ = 0;
};

}  // namespace heddle::testing
