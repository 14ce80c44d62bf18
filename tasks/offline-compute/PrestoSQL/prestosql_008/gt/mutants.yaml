- name: an-advertiser-bids-against-itself
  class: wrong-calculation
  why: The runner-up must be another advertiser.
  find: filter(bids, b -> b.advertiser <> bids[1].advertiser), 1
  replace: bids, 2
- name: null-lists-block-everything
  class: null-handling
  why: arrays_overlap is null when either list is.
  find: coalesce(arrays_overlap(b.categories, s.blocked), false)
  replace: arrays_overlap(b.categories, s.blocked)
- name: no-rate-on-closed-days
  class: point-in-time
  why: Weekends and holidays use the last published rate.
  find: a.auction_date < f.next_date
  replace: a.auction_date <= f.rate_date
