"""Print the seconds that rapidstats takes, for a file of scores and a number of resamples.

It has no build for Python 3.15, so this runs in an environment of its own.
"""

import sys
import timeit
from statistics import median

import numpy as np
import rapidstats

saved = np.load(sys.argv[1])
left, score = saved["left"], saved["score"]


def intervals():
    # Its Poisson sampling crashes the interpreter on the benchmark machine.
    resampler = rapidstats.Bootstrap(
        int(sys.argv[2]), method="percentile", sampling_method="multinomial", seed=0
    )
    resampler.roc_auc(left, score)
    resampler.average_precision(left, score)


print(median(timeit.repeat(intervals, number=1, repeat=3)))
