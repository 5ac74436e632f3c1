"""The proposed method's results, as a section to put into a paper and as a PDF of its own."""

SECTION = "Results of the proposed method"
SECTION_TEX = "proposed.tex"
SECTION_PDF = "proposed.pdf"
SECTION_FILES = SECTION_TEX, SECTION_PDF, "proposed.log"
SECTION_ALONE = (
    r"\documentclass[a4paper]{article}\usepackage[margin=2.2cm]{geometry}"
    r"\usepackage{booktabs,graphicx}\setlength{\emergencystretch}{3em}\raggedbottom"
    rf"\begin{{document}}\input{{{SECTION_TEX}}}\end{{document}}"
)
