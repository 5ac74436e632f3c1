# The CEC 2022 competition's experiment, for the optimizer in kestrel.py against seven rivals.
# docs/functions.md says how to run it on a cluster.
study: cec2022
proposed: kestrel:Kestrel
methods: [fa, pso, ga, abc, cma-es, de, l-shade]
datasets: []
side_studies: [functions]
functions: cec2022
dimensions: [10, 20]
competition: true
