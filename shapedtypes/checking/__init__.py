"""Whether two programs compute the same: a search for inputs that show a difference, and a proof on fingerprints."""

from .. import interpreter  # noqa: F401  (a package is loaded before its modules, or threads could deadlock)
from .comparing import compare
from .verdicts import Comparison, Difference, Verdict

__all__ = ["Comparison", "Difference", "Verdict", "compare"]
