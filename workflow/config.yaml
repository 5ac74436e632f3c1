# The main job. docs/configuration.md explains each key.
study: main
seed: 2011

datasets: [balance, cancer, cancer-int, credit, dermatology, diabetes, ecoli, glass, heart, horse,
           iris, thyroid, wine]
methods: [fa, pso, ga, abc, srfa, random, mean, exact, hybrid, random-forest, svc,
          logistic-regression]
extra_datasets: []
extra_methods: []
proposed: null
proposed_for: classification
clip: false
time_limit: null

metric: cep
splits: 30
train_share: 0.75
folds: null
scaling: min-max
budget: 20000
vote_budget: 2000

side_studies: [all]
side_splits: 10
few_splits: 6
seed_repeats: 3
functions: classic
dimensions: [10]
function_runs: 30
competition: false
clusters: null
cluster_objective: distance
cluster_scaling: none
cluster_tolerance: 0.001
cluster_runs: 30
spread_splits: 1000
protocol_splits: 150

splits_per_job: 30
