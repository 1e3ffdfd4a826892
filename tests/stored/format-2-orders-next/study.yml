campaign:
  control_share: 0.4
data:
  amount: total
  as_of: '2026-11-05'
  date: ordered_at
  id: customer_id
  lapse_days: 28
  orders: orders.csv
economics:
  capacity: 60
  contact_cost: 2
  horizon_days: 84
  margin: 0.25
  offer_cost: 5
  save_rate: 0.3
  take_up: 0.2
models:
- logistic
period: 2026-11
previous:
- ../format-2-orders/out
title: A study
