$schema: "https://json-schema.org/draft/2020-12/schema"
description: The configuration, after config.yaml has filled in what a user leaves out.
type: object
additionalProperties: false
properties:
  study:
    type: string
    pattern: "^(?!(runs|data|logs)$)[A-Za-z0-9][A-Za-z0-9_.-]*$"
    description: a folder name of letters, digits, dots and dashes, other than runs, data and logs
  seed: {type: integer, minimum: 0}
  datasets: {type: array, items: {type: string}, uniqueItems: true}
  methods: {$ref: "#/$defs/methods"}
  extra_methods: {$ref: "#/$defs/methods"}
  proposed: {type: [string, "null"], minLength: 1}
  proposed_for: {enum: [classification, clustering]}
  clip: {type: boolean}
  time_limit: {type: [number, "null"], exclusiveMinimum: 0}
  extra_datasets:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [file]
      properties:
        file: {type: [string, integer]}
        sha256:
          type: string
          pattern: "^[0-9a-fA-F]{64}$"
          description: 64 hexadecimal digits, as sha256sum prints them
        target: {type: [string, integer, "null"]}
        name: {type: string, minLength: 1}
        encoding: {type: string}
        delimiter: {type: string}
        decimal: {enum: [".", ","]}
        sheet: {type: string}
        header: {type: boolean}
        no_header: {type: boolean}
        exact_text: {type: boolean}
        ignore_case: {type: boolean}
        missing: {$ref: "#/$defs/words"}
        keep: {$ref: "#/$defs/words"}
        drop: {$ref: "#/$defs/words"}
        nominal: {$ref: "#/$defs/words"}
        numeric: {$ref: "#/$defs/words"}
        groups: {type: [string, integer]}
        no_groups: {type: boolean}
  metric: {enum: [cep, balanced-accuracy, macro-f1]}
  splits: {$ref: "#/$defs/count"}
  train_share: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  folds: {type: [integer, "null"], minimum: 2, maximum: 1000000}
  scaling: {enum: [min-max, standard, none]}
  budget: {$ref: "#/$defs/budget"}
  vote_budget: {$ref: "#/$defs/budget"}
  side_studies: {type: array, items: {type: string}}
  side_splits: {$ref: "#/$defs/count"}
  seed_repeats: {type: integer, minimum: 2}
  functions: {enum: [classic, bbob, cec2017, cec2022]}
  dimensions:
    {type: array, items: {type: integer, minimum: 2, maximum: 1000}, minItems: 1, uniqueItems: true}
  function_runs: {$ref: "#/$defs/count"}
  competition: {type: boolean}
  clusters: {type: [integer, string, "null"], minimum: 1, maximum: 200, pattern: "^classes$",
             description: a number or the word classes}
  cluster_objective: {enum: [distance, sse]}
  cluster_scaling: {enum: [min-max, standard, none]}
  cluster_tolerance: {type: number, minimum: 1.0e-9, maximum: 1}
  cluster_runs: {$ref: "#/$defs/count"}
  spread_splits: {$ref: "#/$defs/count"}
  protocol_splits: {$ref: "#/$defs/count"}
  few_splits: {$ref: "#/$defs/count"}
  splits_per_job: {$ref: "#/$defs/count"}
$defs:
  count: {type: integer, minimum: 1, maximum: 1000000}
  budget: {type: integer, minimum: 1, maximum: 100000000}
  words: {type: array, items: {type: [string, number]}}
  methods:
    type: array
    items:
      type: [string, object]
      additionalProperties: false
      required: [source]
      properties:
        source: {type: string}
        name: {type: string, minLength: 1}
        settings: {type: object}
        files: {type: array, items: {type: string}}
