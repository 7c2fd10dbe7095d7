#include "tuning/plan/format.hpp"

#include <set>

#include "core/error.hpp"
#include "core/json.hpp"

namespace heddle::tuning {
namespace {

using core::Json;
using core::object_of;

constexpr const char* format_name = "heddle-plan";
constexpr std::uint32_t present_version = 1;

Json json_of(const Key& key) {
    return object_of({{"name", key.name},
                      {"kind", key.kind},
                      {"units", key.units},
                      {"inputs", key.formats.inputs},
                      {"outputs", key.formats.outputs},
                      {"size_class", key.size_class}});
}

Json json_of(const Key& key, const std::optional<Decision>& decision) {
    if (!decision) {
        return nullptr;
    }
    Json json = json_of(key);
    if (!decision->source.empty()) {
        json["source"] = decision->source;
    }
    json["implementation"] = decision->chosen.implementation;
    json["tactic"] = decision->chosen.tactic;
    if (decision->chosen.formats != key.formats) {
        json["candidate_inputs"] = decision->chosen.formats.inputs;
        json["candidate_outputs"] = decision->chosen.formats.outputs;
    }
    return json;
}

Json json_of(const Timing& timing) {
    Json json = object_of(
        {{"candidate", timing.candidate}, {"milliseconds", Json::parse(fmt::format("{:.4g}", timing.milliseconds))}});
    if (timing.workspace_bytes != 0) {
        json["workspace_bytes"] = timing.workspace_bytes;
    }
    return json;
}

/// One JSON object. A field that nothing reads is refused, since a rewrite would lose it.
class Fields {
public:
    Fields(const Json& json, std::string place) : json_(json), place_(std::move(place)) {
        if (!json.is_object()) {
            core::fail(HEDDLE_ERROR_PLAN, "{} must be an object, but is {}.", place_, json.type_name());
        }
    }

    bool has(const char* name) const { return json_.contains(name); }
    std::string text(const char* name) { return field(name, &Json::is_string, "text"); }
    double real(const char* name) { return field(name, &Json::is_number, "a number"); }
    const Json& list(const char* name) { return field(name, &Json::is_array, "a list"); }

    template <class T>
    T whole(const char* name) {
        const std::uint64_t number = field(name, &Json::is_number_unsigned, "a whole number");
        if (!std::in_range<T>(number)) {
            core::fail(HEDDLE_ERROR_PLAN, "\"{}\" in {} is too large.", name, place_);
        }
        return static_cast<T>(number);
    }

    Key key() {
        return {text("name"),
                text("kind"),
                whole<std::uint32_t>("units"),
                {text("inputs"), text("outputs")},
                whole<std::uint32_t>("size_class")};
    }

    void finish() const {
        for (const auto& item : json_.items()) {
            if (!read_.contains(item.key())) {
                core::fail(HEDDLE_ERROR_PLAN, "{} has the unknown field \"{}\".", place_, item.key());
            }
        }
    }

private:
    const Json& field(const char* name, bool (Json::*is_right)() const noexcept, const char* expected) {
        if (!has(name)) {
            core::fail(HEDDLE_ERROR_PLAN, "{} has no \"{}\".", place_, name);
        }
        const Json& value = json_[name];
        if (!(value.*is_right)()) {
            core::fail(HEDDLE_ERROR_PLAN, "\"{}\" in {} must be {}, but is {}.", name, place_, expected,
                       value.is_primitive() ? value.dump() : value.type_name());
        }
        read_.insert(name);
        return value;
    }

    const Json& json_;
    std::string place_;
    std::set<std::string> read_;
};

void read_choice(Fields fields, Plan& plan) {
    const Key key = fields.key();
    const auto or_else = [&](const char* name, const std::string& other) {
        return fields.has(name) ? fields.text(name) : other;
    };
    const Decision decision{
        or_else("source", ""),
        {fields.text("implementation"),
         fields.text("tactic"),
         {or_else("candidate_inputs", key.formats.inputs), or_else("candidate_outputs", key.formats.outputs)}}};
    fields.finish();
    if (const auto [place, is_new] = plan.try_emplace(key, Entry{decision, {}}); place->second.decision != decision) {
        core::fail(HEDDLE_ERROR_PLAN, "it has two entries for one choice point. Delete one.\n  {}\n  {}",
                   describe(key, place->second.decision), describe(key, decision));
    }
}

void read_timings(Fields fields, Plan& plan) {
    const Key key = fields.key();
    std::vector<Timing> timings;
    for (const Json& json : fields.list("candidates")) {
        Fields timing(json, "a timing of " + key.name);
        timings.push_back({timing.text("candidate"), timing.real("milliseconds"),
                           timing.has("workspace_bytes") ? timing.whole<std::uint64_t>("workspace_bytes") : 0});
        timing.finish();
    }
    fields.finish();
    // Timings go with a choice that was deleted by hand.
    if (const auto entry = plan.find(key); entry != plan.end()) {
        entry->second.timings = std::move(timings);
    }
}

Json parse_json(std::string_view text) {
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
        core::fail(HEDDLE_ERROR_PLAN, "it is empty. Restore it, or delete it to start a new one.");
    }
    if (text.find("\n<<<<<<<") != std::string_view::npos) {
        core::fail(HEDDLE_ERROR_PLAN,
                   "it has the marks of a merge conflict: use `heddle plan merge` on the two sides.");
    }
    return core::parse_stored_json(text, HEDDLE_ERROR_PLAN);
}

}  // namespace

std::string to_json(const Plan& plan) {
    Json choices = Json::array();
    Json timings = Json::array();
    for (const auto& [key, entry] : plan) {
        choices.push_back(json_of(key, entry.decision));
        if (!entry.timings.empty()) {
            timings.push_back(json_of(key));
            timings.back()["candidates"] = Json::array();
            for (const Timing& timing : entry.timings) {
                timings.back()["candidates"].push_back(json_of(timing));
            }
        }
    }
    return object_of(
               {{"format", format_name}, {"version", present_version}, {"choices", choices}, {"timings", timings}})
               .dump(2) +
           "\n";
}

std::string to_json(const std::vector<Difference>& differences) {
    Json list = Json::array();
    for (const Difference& one : differences) {
        list.push_back(object_of({{"first", json_of(one.key, one.first)}, {"second", json_of(one.key, one.second)}}));
    }
    return list.dump(2);
}

Plan parse_plan(std::string_view text) {
    const Json json = parse_json(text);
    if (!json.is_object() || !json.contains("format") || !core::is_text(json["format"], format_name)) {
        core::fail(HEDDLE_ERROR_PLAN, R"(it is JSON, but not a plan, which has "format": "{}".)", format_name);
    }
    Fields fields(json, "it");
    fields.text("format");
    if (const auto version = fields.whole<std::uint64_t>("version"); version != present_version) {
        core::fail(HEDDLE_ERROR_PLAN, "it has version {} of the format, and Heddle {} reads version {}.{}", version,
                   HEDDLE_VERSION, present_version, version > present_version ? " Use a newer Heddle." : "");
    }
    Plan plan;
    std::size_t number = 0;
    for (const Json& choice : fields.list("choices")) {
        read_choice({choice, fmt::format("choice {}", ++number)}, plan);
    }
    number = 0;
    for (const Json& timings : fields.has("timings") ? fields.list("timings") : Json::array()) {
        read_timings({timings, fmt::format("timing {}", ++number)}, plan);
    }
    fields.finish();
    return plan;
}

}  // namespace heddle::tuning
