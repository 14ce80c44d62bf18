- name: lowered-budget-refunds
  class: wrong-calculation
  why: Lowering the budget takes back what was already charged.
  find: F.greatest(spent, F.least(spent + click.bid_fen, click.cap))
  replace: F.least(spent + click.bid_fen, click.cap)
- name: unknown-devices-are-one
  class: null-handling
  why: Clicks without a device are taken for repeats of each other.
  find: "coalesce(device_id, '') = '' OR "
  replace: ""
- name: zero-budget-stops-charging
  class: null-handling
  why: A budget of 0 is read as nothing to spend.
  find: nullif(budget_yuan, 0)
  replace: budget_yuan
