"""Tables, figures and the report. Tables and prose show `Numbers` and compute nothing."""
