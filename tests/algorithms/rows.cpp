#include "algorithms/rows.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <limits>
#include <random>

#include "algorithms/devices.hpp"

namespace heddle::testing {
namespace {

bool is_valid_row(std::span<const double> row) {
    return std::ranges::all_of(row, [](double value) { return std::isfinite(value); });
}

/// In the order that the manual gives.
double plain_distance(const double* row, const double* centre, std::span<const double> factors) {
    std::array<double, 8> sums{};
    for (std::size_t band = 0; band < factors.size(); ++band) {
        const double difference = (row[band] - centre[band]) * factors[band];
        sums[factors.size() < 8 ? 0 : band % 8] += difference * difference;
    }
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

}  // namespace

template <class Value>
std::vector<Value> made_rows(const RowsShape& shape, Spread spread, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::normal_distribution<double> normal;
    std::vector<double> centres(std::size_t{shape.k} * shape.bands);
    std::ranges::generate(centres, [&] { return 4 * normal(random); });
    std::vector<Value> rows;
    for (std::uint32_t cell = 0; cell < shape.count; ++cell) {
        const std::size_t blob = random() % shape.k;
        for (std::uint32_t band = 0; band < shape.bands; ++band) {
            double value = centres[(blob * shape.bands) + band] + normal(random);
            if (spread == Spread::far_from_zero) {
                value += sizeof(Value) == sizeof(float) ? 1e5 : 1e12;
            } else if (spread == Spread::whole_numbers) {
                value = std::round(value / 3);
            } else if (spread == Spread::many_magnitudes && random() % 50 == 0) {
                value = std::ldexp(value, static_cast<int>(random() % 140) - 100 + (cell == 500 ? 80 : 0));
            }
            rows.push_back(static_cast<Value>(value));
        }
        if (cell % 37 == 5) {
            rows[rows.size() - 1 - (random() % shape.bands)] =
                cell % 2 == 0 ? std::numeric_limits<Value>::quiet_NaN() : -std::numeric_limits<Value>::infinity();
        }
    }
    return rows;
}

template std::vector<float> made_rows(const RowsShape&, Spread, std::uint64_t);
template std::vector<double> made_rows(const RowsShape&, Spread, std::uint64_t);

std::vector<double> first_rows(std::span<const double> rows, const RowsShape& shape) {
    std::vector<double> found;
    for (; found.size() < std::size_t{shape.k} * shape.bands; rows = rows.subspan(shape.bands)) {
        if (is_valid_row(rows.first(shape.bands))) {
            std::ranges::copy(rows.first(shape.bands), std::back_inserter(found));
        }
    }
    return found;
}

std::vector<std::int32_t> plain_labels(std::span<const double> rows, std::span<const double> centres,
                                       std::span<const double> factors) {
    const std::size_t bands = factors.size();
    std::vector<std::int32_t> labels(rows.size() / bands, -1);
    for (std::size_t cell = 0; cell < labels.size(); ++cell) {
        double least = std::numeric_limits<double>::infinity();
        for (std::size_t centre = 0; centre < centres.size() / bands; ++centre) {
            if (const double distance = plain_distance(&rows[cell * bands], &centres[centre * bands], factors);
                distance < least) {
                least = distance;
                labels[cell] = static_cast<std::int32_t>(centre);
            }
        }
    }
    return labels;
}

std::vector<double> plain_means(std::span<const double> rows, std::span<const std::int32_t> labels, std::uint32_t k,
                                std::span<const double> weights) {
    using Exact = boost::multiprecision::cpp_bin_float_100;
    const std::size_t bands = rows.size() / labels.size();
    std::vector<Exact> sums(k * bands);
    std::vector<Exact> totals(k);
    for (std::size_t cell = 0; cell < labels.size(); ++cell) {
        const double weight = weights.empty() ? 1 : weights[cell];
        for (std::size_t band = 0; labels[cell] >= 0 && band < bands; ++band) {
            sums[(labels[cell] * bands) + band] += Exact(weight * rows[(cell * bands) + band]);
            totals[labels[cell]] += band == 0 ? weight : 0;
        }
    }
    std::vector<double> means(sums.size());
    for (std::size_t index = 0; index < sums.size(); ++index) {
        means[index] = static_cast<double>(sums[index] / totals[index / bands]);
    }
    return means;
}

void expect_consistent(const KMeansResult& fit, std::span<const double> rows, std::span<const double> weights) {
    const std::vector<std::int32_t> labels = plain_labels(rows, fit.centres, fit.factors);
    ASSERT_TRUE(fit.labels == labels);
    std::vector<std::uint64_t> counts(fit.counts.size());
    std::vector minima(fit.centres.size(), std::numeric_limits<double>::infinity());
    std::vector maxima(fit.centres.size(), -std::numeric_limits<double>::infinity());
    long double inertia = 0;
    for (std::size_t cell = 0; cell < labels.size(); ++cell) {
        if (labels[cell] < 0) {
            continue;
        }
        const std::size_t first = std::size_t{fit.bands} * labels[cell];
        const double* row = &rows[cell * fit.bands];
        ++counts[labels[cell]];
        inertia += (weights.empty() ? 1 : weights[cell]) * plain_distance(row, &fit.centres[first], fit.factors);
        for (std::size_t band = 0; band < fit.bands; ++band) {
            minima[first + band] = std::min(minima[first + band], row[band]);
            maxima[first + band] = std::max(maxima[first + band], row[band]);
        }
    }
    EXPECT_EQ(fit.counts, counts);
    EXPECT_EQ(fit.minima, minima);
    EXPECT_EQ(fit.maxima, maxima);
    EXPECT_NEAR(fit.inertia, static_cast<double>(inertia), 1e-13 * fit.inertia);
}

void expect_same(const KMeansResult& fit, const KMeansResult& expected) {
    EXPECT_TRUE(fit.to_json() == expected.to_json()) << fit.inertia << " after " << fit.iterations << ", not "
                                                     << expected.inertia << " after " << expected.iterations;
    EXPECT_TRUE(fit.labels == expected.labels);
}

void expect_the_cpus_fits(const Queue& queue, const RowsShape& shape) {
    for (const Spread spread : {Spread::blobs, Spread::far_from_zero, Spread::whole_numbers, Spread::many_magnitudes}) {
        SCOPED_TRACE("spread " + std::to_string(static_cast<int>(spread)));
        const std::vector<float> values = made_rows<float>(shape, spread);
        const std::vector<double> rows(values.begin(), values.end());
        const Stack stack{{{values, shape.bands}}};
        const KMeansOptions options{
            .k = shape.k, .return_labels = true, .initial_centres = first_rows(rows, shape), .max_iterations = 3};
        const KMeansResult expected = kmeans(stack, options, Device::cpu());
        expect_consistent(expected, rows);
        for_each_candidate([&] { expect_same(kmeans(stack, options, queue), expected); }, 2);
    }
}

void expect_the_cpus_fits_with_options(const Queue& queue, const RowsShape& shape) {
    const auto expect = [&](const char* what, const Stack& there, const Stack& here, KMeansOptions options) {
        SCOPED_TRACE(what);
        options.k = shape.k;
        options.return_labels = true;
        options.max_iterations = 2;
        const KMeansResult fit = kmeans(there, options, queue);
        options.memory_bytes = 0;
        expect_same(fit, kmeans(here, options, Device::cpu()));
    };
    const std::vector<float> values = made_rows<float>(shape, Spread::blobs);
    const Stack plain{{{values, shape.bands}}};
    expect("k-means++", plain, plain, {.seed = 7, .restarts = 2});
    expect("streamed and trimmed", plain, plain, {.trim = 4, .memory_bytes = values.size() * 3});
    expect("empty clusters", plain, plain,
           {.initial_centres = std::vector<double>(std::size_t{shape.k} * shape.bands)});

    const std::vector<double> wide = made_rows<double>(shape, Spread::far_from_zero);
    std::vector<std::uint8_t> weights(shape.count);
    std::ranges::generate(weights, [next = 0]() mutable { return static_cast<std::uint8_t>(next++ % 5); });
    const Buffer<double> buffer(queue, wide);
    const Layer planar{wide, shape.bands, Layout::planar, wide[3], {}, 0.1};
    Layer planar_there = planar;
    planar_there.values = buffer;
    expect("packed and weighted", {{planar_there}, weights}, {{planar}, weights}, {.standardize = true});

    const KMeansResult model = kmeans(plain, {.k = std::min(shape.k, 255U), .max_iterations = 1}, Device::cpu());
    const Buffer<std::uint8_t> narrow(queue, shape.count);
    model.predict(plain, narrow, queue);
    model.predict(plain, weights, Device::cpu());
    EXPECT_TRUE(narrow.download() == weights);
}

}  // namespace heddle::testing
