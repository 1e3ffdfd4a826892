# A synthetic grocer's orders. Paths are relative to this file.
title: MercaFresh retention study
period: 2027-01-orders

data:
  orders: orders.csv.gz  # a row for each order
  customers: customers.csv  # a row for each customer, as things stand today
  id: customer_id
  date: ordered_at
  amount: total
  lapse_days: 28  # a customer leaves by not ordering for this long
  segments: [region, tier]  # columns to break the results down by

economics:
  capacity: 100  # the most calls that the team can make
  contact_cost: 4  # one call
  offer_cost: 10  # a voucher, paid only when taken
  take_up: 50%  # the share of loyal customers called who take it
  margin: 25%  # the share of sales that is margin
  save_rate: 0.30  # the share of leavers called who are kept, whether or not they answer

campaign:
  carry: [name, phone]  # copied to the team's sheet, and seen by no model
