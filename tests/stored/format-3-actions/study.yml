title: A study
period: 2026-Q4
models:
- logistic
data:
  id: customer_id
  outcome: churned
  positive: 'yes'
  history: history.csv
  current: current.csv
economics:
  customer_value: 300
  budget: 900
  actions:
    email:
      contact_cost: 4
      save_rate: 0.1
    call:
      contact_cost: 15
      save_rate: 0.3
      capacity: 40
campaign:
  control_share: 0.3
