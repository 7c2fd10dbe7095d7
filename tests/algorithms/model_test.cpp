#include <cmath>
#include <limits>

#include "algorithms/devices.hpp"
#include "algorithms/rows.hpp"

namespace heddle::testing {
namespace {

using ::testing::ElementsAre;

// Every release must read this as it stands.
constexpr const char* version_1 = R"({"format": "heddle model", "version": 1,
  "bands": [{"name": "yield", "factor": 2.0}, {"name": "höhe", "factor": 0.01}],
  "clusters": [{"centre": [1.5, 100.0], "minima": [1.0, 90.0], "maxima": [2.0, 110.0], "count": 4},
               {"centre": [4.5, 300.0], "minima": [4.0, 290.0], "maxima": [5.0, 310.0], "count": 6}],
  "method": "lloyd", "iterations": 3, "converged": true, "trimmed": 1, "inertia": 10.1, "explained": 0.9,
  "calinski_harabasz": "infinite", "outlier_cluster": null})";

TEST(Model, Version1IsReadWholeAndPredicts) {
    const KMeansResult model = KMeansResult::from_json(version_1);
    EXPECT_THAT(model.band_names, ElementsAre("yield", "höhe"));
    EXPECT_THAT(model.maxima, ElementsAre(2, 110, 5, 310));
    EXPECT_EQ(model.valid, 10);
    EXPECT_EQ(model.trimmed, 1);
    EXPECT_EQ(model.calinski_harabasz, std::numeric_limits<double>::infinity());
    std::vector<std::int32_t> labels(5);
    // The third lies midway, and the fourth far beyond all that was fitted.
    const std::vector<double> cells{2, 300, 4, 100, 3, 200, 1e12, 0, std::nan(""), 1};
    model.predict({{{cells, 2}}}, labels);
    EXPECT_THAT(labels, ElementsAre(0, 1, 0, 1, -1));
    expect_refusal([&] { model.predict({{{cells, 1}}}, labels); }, "the 2 bands that the model was fitted to");
}

TEST(Model, AFitSurvivesToTheBit) {
    const std::vector<double> rows = made_rows<double>({500, 3, 4}, Spread::many_magnitudes);
    for (const std::uint32_t k : {1, 4}) {
        const Stack stack{{{rows, 3}}};
        const KMeansResult fit =
            kmeans(stack, {.k = k, .return_labels = true, .standardize = true, .band_names = {"a\"", "", "=c"}});
        KMeansResult model = KMeansResult::from_json(fit.to_json());
        model.labels.resize(500);
        model.predict(stack, model.labels);
        expect_same(model, fit);
        EXPECT_EQ(model.centres, fit.centres);
        EXPECT_EQ(model.factors, fit.factors);
    }
}

TEST(Model, ADamagedOneIsRefused) {
    const auto refuses = [](const std::string& from, const std::string& to, const std::string& words,
                            heddle_status status = HEDDLE_ERROR_ARGUMENT) {
        std::string text = version_1;
        text.replace(text.find(from), from.size(), to);
        expect_refusal([&] { KMeansResult::from_json(text); }, words, status);
    };
    refuses("null}", "", "truncated");
    refuses("\"trimmed\": 1", "\"trimmed\": 1, \"trimmed\": 2", "twice");
    refuses("heddle model", "heddle plan", "\"format\" must be");
    refuses("\"version\": 1", "\"version\": 2", "Use a newer Heddle", HEDDLE_ERROR_UNSUPPORTED);
    refuses("1.5, 100.0", "1.5", "\"centre\" must be 2 numbers");
    refuses("0.01", "0", "\"factor\" must be above 0");
    refuses("null", "2", "\"outlier_cluster\"");
    refuses("null", std::string(100'000, '['), "nested more than 32 deep");
    expect_refusal([] { KMeansResult::from_json("[]"); }, "\"format\" must be");
}

TEST(Model, TheSuggestedKIsThatOfTheBlobsOrTheElbow) {
    const auto suggested = [](const std::vector<float>& values, std::uint32_t bands) {
        std::vector<KMeansResult> fits;
        for (std::uint32_t k = 1; k <= 8; ++k) {
            fits.push_back(kmeans(Stack{{{values, bands}}}, {.k = k}, Device::cpu()));
        }
        return fits[suggest(fits)].counts.size();
    };
    EXPECT_EQ(suggested(made_rows<float>({1000, 12, 4}, Spread::blobs), 12), 4);
    EXPECT_EQ(suggested(made_rows<float>({1000, 1, 1}, Spread::blobs), 1), 3);
    expect_refusal([] { suggest({}); }, "one fit or more");
}

}  // namespace
}  // namespace heddle::testing
