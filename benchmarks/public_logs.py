"""The two public logs, and a study of each."""

SAVE_RATE = 0.3
LOGS = {
    "the grocer": (
        "journey-transactions.parquet",
        "household_id transaction_timestamp sales_value",
        28,
        2,
        150,
    ),
    "the gift shop": (
        "online-retail-orders.csv",
        "customer_id invoice_date order_revenue",
        91,
        8,
        200,
    ),
}


def study(path, columns, lapse_days, cost, capacity):
    data = dict(zip(["id", "date", "amount"], columns.split(), strict=True))
    return {
        "title": "Benchmark",
        "period": "1",
        "data": data | {"orders": str(path), "lapse_days": lapse_days},
        "economics": {
            "margin": 0.25,
            "contact_cost": cost,
            "save_rate": SAVE_RATE,
            "capacity": capacity,
        },
        "campaign": {"control_share": 0},
    }
