- name: every-install-acquires
  why: A quick reinstall leaves the player with their campaign.
  find: WHERE gap IS NULL OR gap >= 7
  replace: ""
- name: refund-dated-by-its-purchase
  why: A refund is booked on its own day, and not at all if that is still to come.
  find: refunded_at, -kept)
  replace: if(refunded_at IS NULL, NULL, purchased_at), -kept)
- name: first-crossing-is-payback
  why: A refund can take a cohort below its spend again.
  find: max(if(revenue_cents < spend_cents, age + 1, 0))
  replace: min(if(revenue_cents >= spend_cents, age, NULL))
- name: restores-are-revenue
  why: A payment that is reported again after a reinstall was made only once.
  find: " AND p.nth = 1"
  replace: ""
- name: worldwide-is-a-country
  why: Some reports carry their own total beside the countries.
  find: "nvl(max(if(country = 'WW', cents, NULL)), sum(cents))"
  replace: "sum(cents)"
