"""Resize, sampling, morphology, pad and depth/space operators, with each framework's numbers.

    small = halops.resize(frame, sizes=[224, 224], layout="HWC", like="pillow")
    batch = halops.preprocess(frame, sizes=[640, 640], fit="letterbox", like="opencv")

Arrays go in and out through DLPack, without a copy. A refused call raises ValueError.
"""

import copyreg as _copyreg

from ._halops import *
from ._halops import _version, resize
from ._mapping import Mapping as Mapping

__version__: str = _version

# So that our functions pickle by name, as Python's do, and can be sent to worker processes.
_copyreg.pickle(type(resize), lambda function: function.__name__)
