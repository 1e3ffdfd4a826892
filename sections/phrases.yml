# The phrases of the report's tables and charts, and of the reasons on the list.
# A copy in sections/ beside study.yml replaces those that it has, so keep only what you change.
# What stands in braces is filled in. Any phrase but a word may also use the words of its kind
# of study, as {leavers} or, with a capital, {Leavers}.

kinds:
  retention:
    words:
      customer: customer
      customers: customers
      leaver: leaver
      leavers: leavers
      stayer: loyal customer
      stayers: loyal customers
      leave: leave
      left: left
      rate: churn rate
      call: call
      calls: calls
      calling: calling
      called: called
      reaches: reaches
      reached: reached
      campaign: campaign
      doing_nothing: calling nobody
      expectation: expected profit
      profit: profit
      make: make
      makes: makes
      saved: value kept, before calls
      kept: those kept
    assumptions:
      contact_cost: cost of {a_call}
      customer_value: value of a customer
      save_rate: save rate
      offer_cost: cost of the offer
      take_up: take-up by loyal customers
      outcome_rate: churn rate
      capacity: capacity
      horizon_days: span over which a lapse is counted
  lending:
    words:
      customer: applicant
      customers: applicants
      leaver: defaulter
      leavers: defaulters
      stayer: good borrower
      stayers: good borrowers
      leave: default
      left: defaulted
      rate: default rate
      call: decline
      calls: declines
      calling: declining
      called: declined
      reaches: catches
      reached: caught
      campaign: round of lending
      doing_nothing: approving everyone
      expectation: expected net loss
      profit: net loss avoided
      make: avoid a net loss of
      makes: avoids a net loss of
      saved: losses avoided
      kept: those avoided
    assumptions:
      default_loss: loss on a default
      good_margin: margin on a good loan
      outcome_rate: default rate
      capacity: ceiling on declines

# The words for an action under economics.actions. Those of "several" stand for any that it lacks.
actions:
  several: {call: contact, calls: contacts, act: contact, calling: contacting, called: contacted}
  other: {call: "“{name}” contact", calls: "“{name}” contacts"}
  all: {doing_nothing: "{calling} nobody", saved: "value kept, before {calls}"}
  known:
    call: {call: call, calls: calls, act: call, calling: calling, called: called}
    email: {call: e-mail, calls: e-mails, act: e-mail, calling: e-mailing, called: e-mailed}
    sms: {call: text message, calls: text messages, act: text, calling: texting, called: texted}
    text: {call: text message, calls: text messages, act: text, calling: texting, called: texted}
    visit: {call: visit, calls: visits, act: visit, calling: visiting, called: visited}
    letter: {call: letter, calls: letters}
    postcard: {call: postcard, calls: postcards}
    voucher: {call: voucher, calls: vouchers}
    coupon: {call: coupon, calls: coupons}
    discount: {call: discount, calls: discounts}
    gift: {call: gift, calls: gifts}

# Changing one of these changes the list's file, so the study is run again.
reasons:
  blank: "{column} is blank"
  level: "{column} is {value}"
  new_level: "{column} is a new value"
  number: "{column} is {value} (typically {typical})"
  year: "{column} is in {value} (typically {typical})"
  few_orders: Ordered on {value} of the last {days} days (typically {typical})
  little_spend: Spent {value} in the last {days} days (typically {typical})
  ordered_once: Has ordered only once lately; the last was {last}
  ordered_twice: Has ordered only twice lately; the last was {last}
  orders_daily: Usually orders every day; the last was {last}
  orders_every: Usually orders every {days} days; the last was {last}
  just_once: Has ordered only once lately, so has no habit to rely on
  just_twice: Has ordered only twice lately, so has no habit to rely on
  orders_seldom: Orders only about every {days} days, so could well go {lapse} without
  orders_often: Not late, but orders about every {days} days, so a lapse would lose many orders
  orders_most_days: Not late, but orders on most days, so a lapse would lose many orders
  today: on the day of this list
  day_ago: 1 day ago
  days_ago: "{days} days ago"
  day_ahead: 1 day ahead
  days_ahead: "{days} days ahead"

models:
  logistic: {name: logistic regression, what: one straight-line effect per column}
  tree: {name: the decision tree, what: "at most 24 groups, by yes/no questions"}
  forest: {name: the random forest, what: the average of many deep trees}
  boosting: {name: gradient boosting, what: "small trees, each mending the last"}
  svm: {name: the support vector machine, what: a smooth boundary between outcomes}
  splines: {name: spline regression, what: one smooth curve per column}
  blend: {name: the blend, what: the average of spline regression and boosting}
  recency: {name: recency alone, what: "days since the last order, as a risk"}

points:
  recommended: Recommended
  alone: "{Calls} alone"
  capacity: Full capacity
  best_profit: No ceiling
  recall_target: Aim at {recall} of {leavers}
  fpr_target: Tolerate {false_alarms} false alarms
  default: Risk of 50% or more

plan:
  name: The plan
  budget: budget
  own: "{assumption} for {calls}"
  before_offer: "{assumption}, before its offer"
  made: "{made} of {listed}"
  rejected: "{calls} ({assumed} assumed, {measured} measured)"

traits:
  blank: "{column} is blank"
  is: "{column} is {value}"
  at_least: "{column} is at least {value}"
  at_most: "{column} is at most {value}"

# The same, where the study starts from orders.
habits:
  at_least: at least {amount}
  at_most: at most {amount}
  one_order: they have ordered only once lately
  since:
    name: the time since their last order
    some: their last order was {amount} ago
    none: they ordered on the day of the list
  gap:
    name: how often they order
    some: they usually leave {amount} between orders
  overdue:
    name: how overdue they are
    some: they have been away {amount} times as long as usual
    none: they ordered on the day of the list
  orders:
    name: how often they order
    some: they ordered on {amount} in the last {span}
    none: they have not ordered in the last {span}
  spend:
    name: what they spend
    some: they spent {amount} in the last {span}
    none: they have spent nothing in the last {span}
  missed:
    name: how often they have lapsed before
    some: they lapsed in {amount} of their recent periods
    none: they have ordered in each of their recent periods
  tenure:
    name: how long they have been buying
    some: they have been buying for {amount}
  size:
    name: the size of their orders
    some: their usual order is {amount}

# The parts that lead from last period's promise to its result.
gap:
  outcome_rate: "{rate}"
  ranking: ranking
  save_rate: save rate
  value: value of each {leaver}
  spending: spending
  chance: part with no clear cause

# What reading a log of orders met.
log_rows:
  not_kept: a value that data.keep does not list, left out
  undone: an order that another row cancels, left out
  repeats: repeats of an order or of its total, left out
  skipped: a day under data.skip_days, left out
  guests: guests with no id, left out
  refunds: refunds, which lower spend and are no orders
  blank_amounts: blank amounts, counted as orders of nothing
  capped: amounts far above all the rest, capped for the models
  undated: no date, left out
  later: dates after data.as_of, left out
  strays: dates outside the run of orders, left out
  partial: last days that are only partly there, left out
  footers: totals or notes, left out

unusual_days:
  lower: from {first} to {last}, {size} of the usual {measure} ({fate})
  higher: from {first} to {last}, {size} times the usual {measure} ({fate})
  skipped: no window counts those days
  unlearnt: no model learnt from them
  recent: usual days in their place change the list little
  accepted: the analyst accepted them as real

tables:
  options:
    option: Option
    cut_off: Cut-off
    contacts: "{Calls}"
    recall: "{Leavers} {reached}"
    false_alarms: "{Stayers} {called}"
    profit: "{Profit}"
    range: Likely range
    half_risk: 50% risk
  plan:
    action: Action
    contacts: "{Customers}"
    controls: Held back
    save_rate: Save rate
    spend: Spend
    kept: Kept
    profit: "{Profit}"
    assumed: "{share}, assumed"
    measured: "{share}, measured"
    total: All
  alone:
    option: Option
    contacts: "{Customers}"
    spend: Spend
    profit: "{Profit}"
    range: Likely range
  arms:
    action: Action
    customers: "{Customers}"
    left: "{Left}"
    save_rate: Save rate
    range: Likely range
    used: The plan uses
    one_rate: That rate
    by_group: Rates by group
  last_by_action:
    action: Action
    listed: "{Left}, of those listed"
    held: "{Left}, of those held back"
    share: "{left} of {among}"
    made: Made, by the sheet
    assumed: Save rate promised
    measured: Measured over all lists (likely)
  ledger_by_action:
    action: Action
    lists: Lists
    promised: Promised
    spent: Spent
    result: Result
    range: Likely range
  sensitivity:
    assumption: Assumption
    now: Now
    lower: If a quarter lower
    higher: If a quarter higher
    capped: "{amount} (at {share})"
    average_value: "{assumption}, on average over {kept}"
    average_margin: "{assumption}, on average over those {called}"
    first_pay: First {calls} pay at
    shrinks: The list starts to shrink at
    breaks_even: A list this long breaks even at
  gap:
    step: Step
    expected: Expected
    found: Found
    profit: "{Profit}"
    promised: Promised
    outcome_rate: "{Rate}, with no {calls}"
    ranking: "Ranking: share of the list who would {leave}"
    save_rate: Save rate
    value: What each {leaver} was worth
    spending: Spent on {calls} and offers
    chance: The rest, with no clear cause
    realised: Realised
  ledger:
    list: List
    state: State
    promised: Promised
    spent: Spent
    margin: Extra margin
    added_back: Added back
    result: Result
    range: Likely range
    open: "Open: {days} of {horizon} days"
    closed: Closed
    partly_open: Still open
    unmeasured: Not measured
    as_planned: "{amount} (plan)"
    by_sheet: "{amount} (sheet)"
    partly_by_sheet: "{amount} (part sheet)"
    total: Total
  visits:
    list: List
    first: More who ordered in the first window
    first_range: Likely range
    later: More who order in a later one
    later_range: Likely range
  track_record:
    day: List of
    contacts: "{Calls}"
    leavers: "{Leavers}: forecast / found"
    range: Likely range
    outcome_rate: "{Rate}"
    held: Against the range
    promised_profit: Promised
    profit: Delivered
    recency_rule_profit: Recency rule
    within: within
    outside: "{side}"
    above: above
    below: below
    total: All
  save_rates:
    level: "{column}"
    customers: In the experiment
    measured: Save rate, measured
    range: Likely range
    used: Used
  traits:
    trait: Trait
    listed: On the list
    others: All others
  segments:
    level: "{column}"
    customers: "{Customers}"
    outcome_rate: Past {rate}
    contacts: "{Calls}"
    profit: "{Profit}"
    decline_rate: "{Call} rate (likely)"
    good_declined: "{Stayers} {called} (likely)"
    total: All
  models:
    model: Model
    validation: In validation
    gap: Likely gap to the chosen
    auc: AUC
    test: In the test
    test_auc: Test AUC
    chosen: chosen
  model_details:
    model: Model
    what: What it is
    auc: AUC, 95% interval
    folds: AUC over the folds
    periods: AUC over the periods
    precision: Average precision (95% interval)
    ready_made: a ready-made score
    own: the analyst’s own model
  rare:
    rate: "{Rate}"
    auc: AUC
    average_precision: Average precision
    contacts: "{Calls}"
    precision: Precision
    recall: Recall
    profit: "{Profit}"
  reading:
    file: File
    found: Found
    count: How many
    orders: Orders
    history: History
    today: Today
    no_outcome: Rows with neither outcome, left out
    other_arms: Rows of neither arm, left out
    unbalanced: Rows left out at random, to make the arms alike
    too_recent: Rows too recent to have an outcome, left out
    footers: Totals or notes, left out
    copies: Copies of another row, kept together
    blanks: Blanks, used as information
    coded: Far-out codes, read as blank
    filled_blanks: Blank amounts, given the median
    new_levels: New values, counted as “other”
  example:
    score: Score
    left: "{Left}"
    tpr: TPR
    fpr: FPR
    leaver: "yes"
    stayer: "no"
  cut_offs:
    risk: Risk of at least
    contacts: "{Calls}"
    tpr: TPR
    fpr: FPR
    precision: Precision
    accuracy: Accuracy
    profit: "{Profit}"

charts:
  profit: "{Profit}"
  chance: Chance
  chance_at: "Chance: {share}"
  cut_off: "Cut-off: the least {measure} on the list"
  contacts: Number of {calls}
  beyond_capacity: "Shaded: beyond capacity"
  beyond_budget: "Shaded: beyond the budget"
  spend: Spend
  contacted: "{Customers} {called}"
  reached: "{Leavers} {reached}"
  saved: "{Saved}"
  saved_less_offers: Value kept, less its offers
  save_rate: Share of {leavers} that {a_call} keeps
  assumed_rate: "Assumed: {share}"
  measured_rate: "Measured: {share}"
  list_rate: "This list: {share}"
  breaks_even: "Breaks even: {share}"
  promised: Promised
  realised: Realised
  delivered: Delivered
  likely: Likely
  recency_rule: Recency rule
  lines_are_ranges: Lines show the likely range
  bars_are_ranges: Bars show the likely range
  share_left: "{share} {left}"
  weekly_buyers: Buyers in a week
  weekly_sales: Sales in a week
  fpr: "{Stayers} {called} (FPR)"
  tpr: "{Leavers} {reached} (TPR)"
  recall: "{Leavers} {reached} (recall)"
  precision: "{Leavers} in the list (precision)"
  ahead: is ahead here
  crossing: Crossing
  capacity: "Capacity: {count} {calls}"
  our_list: "Our list: {count} {calls}"
  auc: AUC, in validation
  calibrated: As calibrated
  overstated: Overstated
  exactly_right: Exactly right
  stated_risk: Stated risk
  observed: Share who {left}
  auc_of_risks: "Risks: {auc}"
  auc_of_labels: "Yes or no: {auc}"
  rate_now: "{share} {leave}"
  rate_if_rare: If {share} {left}
  acted: "{Called}"
  not_acted: Not {called}
  would: Would {leave}
  would_not: Would not

what_if:
  rate: "{Rate}"
  as_forecast: "{share} (as forecast)"
  average: "{assumption}, against now"
  no_ceiling: no ceiling
  reset: Reset
