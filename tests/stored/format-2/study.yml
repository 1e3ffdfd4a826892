campaign:
  accept_unmatched: true
  do_not_call: opt-outs.csv
data:
  accept_drift:
  - region
  blanks:
  - '999'
  current: current.csv
  history: history.csv
  id: customer_id
  ignore:
  - loyalty_tier
  negative:
  - 'no'
  outcome: churned
  positive:
  - 'yes'
  scores:
  - app_visits
economics:
  capacity: 120
  contact_cost: 15
  customer_value: 300
  save_rate: 0.3
issued_list: ../a/out/call-list.csv
models:
- logistic
- tree
period: 2026-Q4
previous: ../a/out
targets:
  false_positive_rate: 0.1
title: A study
