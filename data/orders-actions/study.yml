# The synthetic grocer's orders, with three actions and one budget. Paths are relative to this file.
title: MercaFresh retention study
period: 2027-01-actions

data:
  orders: ../orders/orders.csv.gz
  customers: ../orders/customers.csv
  id: customer_id
  date: ordered_at
  amount: total
  lapse_days: 28
  segments: [region, tier]

economics:
  margin: 25%
  budget: 600  # the most that the campaign is expected to spend
  actions:  # each save rate is an assumption
    email: {contact_cost: 0.05, save_rate: 3%}
    voucher: {contact_cost: 0.05, offer_cost: 5, take_up: 30%, save_rate: 15%}
    call: {contact_cost: 4, save_rate: 30%, capacity: 60}

campaign:
  carry: [name, phone]
