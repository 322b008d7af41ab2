"""Resize, sampling, morphology, pad and depth/space operators, with each framework's numbers.

    small = halops.resize(frame, sizes=[224, 224], layout="HWC", like="pillow")

Arrays go in and out through DLPack, without a copy. A refused call raises ValueError.
"""

from ._halops import *
from ._halops import _version

__version__: str = _version
