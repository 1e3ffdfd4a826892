campaign:
  control_share: 0.1
data:
  allow: []
  current: current.csv
  history: history.csv
  id: customer_id
  ignore:
  - region
  outcome: churned
  positive: 'yes'
  scores:
  - app_visits
economics:
  base: 2000
  capacity: 120
  contact_cost: 15
  customer_value: 300
  save_rate: 0.3
  window: one month
kind: retention
models:
- logistic
- tree
period: 2026-Q4
previous: ../a/out
seed: 2027
targets:
  false_positive_rate: 0.1
  rare_rate: 0.02
  recall: 0.8
title: A study
