# Everything comes through pip, because conda-forge has no snakemake.
name: luciola
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
