"""What `tm_tensor.scan` means, as torch-mlir lowers it to loops."""

from __future__ import annotations

from functools import partial
from itertools import accumulate
from operator import itemgetter

import numpy as np

from ..dialects import tm_tensor
from ..ir import CONSTANT, Region
from .data import Data, stacked, stretched
from .errors import UnsupportedError
from .machine import Machine, is_broadcasting, meaning


def _combined(m: Machine, body: Region, totals: Data, terms: Data) -> Data:
    """The body at each position of two arrays of one shape: at all of them at once, if its ops allow that."""
    shape = totals.shape
    *ops, _ = body.block
    if all(is_broadcasting(op) or CONSTANT in op.traits for op in ops):
        return stretched(m.run_on_data(body, [totals, terms])[0], shape)
    pairs = [[totals.moved(itemgetter(at)), terms.moved(itemgetter(at))] for at in np.ndindex(shape)]
    return stacked([m.run_on_data(body, pair)[0] for pair in pairs], shape)


@meaning
def scan(op: tm_tensor.ScanOp, m: Machine) -> list[Data]:
    (source,), (all_totals, last_total), dim = op.inputs, op.inits, op.dimension
    if not (op.results or op.inclusive) and m.buffer(source).allocation.owner is m.buffer(all_totals).allocation.owner:
        raise UnsupportedError("has no meaning for an exclusive scan whose input and output share their memory")
    shape, results = m.shape(source), [m.data(init) for init in op.inits]
    if 0 not in shape:
        m.spend(shape[dim])
        m.reserve(shape, source.type)
        terms = m.data(source).moved(lambda array: np.moveaxis(array, dim, 0))
        rows = [terms.moved(itemgetter(n)) for n in range(shape[dim])]
        totals = list(accumulate(rows if op.inclusive else [results[1], *rows[:-1]], partial(_combined, m, op.body)))
        results = [Data.mixed(lambda *parts: np.stack(parts, dim), *totals), totals[-1] if totals[1:] else results[1]]
    if op.results:
        return results
    m.buffer(all_totals).write(results[0])
    m.buffer(last_total).write(results[1])
    return []
