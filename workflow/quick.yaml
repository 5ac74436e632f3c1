# Every step of the main job in small, on the four sets that need no download.
study: quick
datasets: [balance, cancer, iris, wine]
splits: 3
budget: 2000
vote_budget: 400
side_splits: 2
few_splits: 1
seed_repeats: 2
function_runs: 3
cluster_runs: 3
spread_splits: 50
protocol_splits: 3
