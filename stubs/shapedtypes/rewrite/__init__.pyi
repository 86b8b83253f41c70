from shapedtypes.rewrite.commit import Change
from shapedtypes.rewrite.commit import observe
from shapedtypes.rewrite.greedy import apply_patterns
from shapedtypes.rewrite.greedy import is_dead
from shapedtypes.rewrite.passes import Pass as Pass
from shapedtypes.rewrite.passes import register_pass
from shapedtypes.rewrite.passes import run_passes
from shapedtypes.rewrite.patterns import NoMatch
from shapedtypes.rewrite.patterns import Pattern as Pattern
from shapedtypes.rewrite.patterns import Replacement
from shapedtypes.rewrite.patterns import Rewriter
from shapedtypes.rewrite.patterns import explain
from shapedtypes.rewrite.patterns import pattern
from shapedtypes.rewrite.visitors import Mutator
from shapedtypes.rewrite.visitors import Visitor
__all__ = ['Change', 'Mutator', 'NoMatch', 'Pass', 'Pattern', 'Replacement', 'Rewriter', 'Visitor', 'apply_patterns', 'explain', 'is_dead', 'observe', 'pattern', 'register_pass', 'run_passes']
