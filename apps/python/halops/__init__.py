"""Resize, sampling, morphology, pad and depth/space operators, with each framework's numbers.

    small = halops.resize(frame, sizes=[224, 224], layout="HWC", like="pillow")

Arrays go in and out through DLPack, without a copy. A refused call raises ValueError.
"""

from ._halops import *
from ._halops import __version__ as __version__
