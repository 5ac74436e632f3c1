"""The three ensembles of Pandit (2017), and the hybrid that weighs their votes."""
