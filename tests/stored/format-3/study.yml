data:
  current: current.csv
  history: history.csv
  id: customer_id
  outcome: churned
  positive: 'yes'
economics:
  capacity: 120
  contact_cost: 5
  customer_value: 300
  offer_cost: 20
  save_rate: 0.3
  take_up: 0.3
models:
- logistic
- tree
period: 2026-Q4
previous: ../a/out
title: A study
