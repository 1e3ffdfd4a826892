# A synthetic lender. Paths are relative to this file.
title: Loan cut-off study
period: 2027-Q1-loans
kind: lending

data:
  history: history.csv  # past loans, with what happened
  current: current.csv  # today's applications, to be ranked
  id: loan_id
  outcome: defaulted
  positive: "yes"
  segments: [age, home]  # columns to break the results down by

economics:
  default_loss: 5000  # what one default loses
  good_margin: 1000  # what one good loan earns

targets:
  recall: 0.80  # the share of defaulters that the bank wants to catch
  false_positive_rate: 0.10  # the share of good borrowers that it can bear to turn away
