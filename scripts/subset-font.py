"""Writes www/fonts/math.woff2 from Latin Modern Math. Needs fonttools and brotli.

Usage: python3 scripts/subset-font.py latinmodern-math.otf
"""

import sys
from pathlib import Path

from fontTools import subset

# Letters, digits and brackets; the operators that the core prints; Greek and Latin mathematical italics.
UNICODES = (
    "20-21,28-2F,30-39,3C-3F,41-5A,61-7A,7C,A0,D7,2C6,393,3A6,2026,210E,220F,2211-2212,221A,221E,223C,2248,2264,22EF,"
    "1D434-1D467,1D6FC-1D714"
)

options = subset.Options(flavor="woff2", hinting=False, desubroutinize=True, layout_features=[], name_IDs=[0])
font = subset.load_font(sys.argv[1], options)
subsetter = subset.Subsetter(options)
subsetter.populate(unicodes=subset.parse_unicodes(UNICODES))
subsetter.subset(font)
# The licence asks that a derived font have another name.
font["CFF "].cff.fontNames = ["MLEMath"]
subset.save_font(font, str(Path(__file__).parent.parent / "www/fonts/math.woff2"), options)
