# The synthetic grocer, one period on. Paths are relative to this file.
title: MercaFresh retention study
period: 2027-Q2

data:
  history: history.csv  # last period's customers, with what happened after the calls
  current: current.csv  # today's customers, to be ranked
  id: customer_id
  outcome: churned
  positive: "yes"
  ignore: []  # columns that no model may see
  segments: [region, loyalty_tier]  # columns to break the results down by

economics:
  window: one month  # the span that capacity and the outcome both cover
  capacity: 600  # the most calls that the team can make
  contact_cost: 15  # one call, with its voucher
  customer_value: 300  # the margin gained by keeping one leaver
  save_rate: 0.30  # the share of leavers called who are kept, whether or not they answer

targets:
  recall: 0.80
  rare_rate: 0.02

campaign:
  control_share: 0.10  # held back at random, to measure the save rate

previous: issued  # the archive of 2027-Q1: its summary, and its list as issued
