"""One synthetic shop, and what its study should read from any export of it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.settings import validate
from tests.studies import of_orders, shop_orders, source_of

CLEAN = shop_orders(700, days=330).assign(order_id=lambda f: f.index + 100_001)
AGO = (CLEAN["ordered_at"].max() - CLEAN["ordered_at"]).dt.days
NUMBER = CLEAN["customer_id"].str[1:].astype(int)
DAY = pd.Timedelta(days=1)


def read(orders, **data):
    return source_of(validate(of_orders(orders, data), "test", Path()))


def study(orders, **data):
    return analysis.run(of_orders(orders, data))


def stop(orders, **data):
    with pytest.raises(analysis.InputError) as caught:
        study(orders, **data)
    return str(caught.value)


def assert_same_customers(found, right=CLEAN):
    right = read(right)
    for part in ("history", "today"):
        frames = (getattr(each, part).frame for each in (found, right))
        pd.testing.assert_frame_equal(*frames, rtol=1e-5)


def as_lines(orders, seed=0):
    """One to four lines of each order, with a `total` of the order and an `amount` of their own."""
    random = np.random.default_rng(seed)
    lines = orders.loc[orders.index.repeat(random.integers(1, 5, len(orders)))]
    share = pd.Series(random.uniform(1, 3, len(lines)), lines.index)
    amount = (lines["total"] * share / share.groupby(level=0).transform("sum")).round(2)
    missing = lines["total"] - amount.groupby(level=0).transform("sum")
    amount = (amount + missing * ~lines.index.duplicated()).round(2)
    return lines.assign(amount=amount, sku=random.integers(500, size=len(lines))).reset_index(
        drop=True
    )
