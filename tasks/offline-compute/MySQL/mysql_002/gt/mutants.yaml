- name: midnight-cut
  why: Every channel is taken to cut its day at midnight.
  find: utc_offset_hours - cut_hour
  replace: utc_offset_hours
- name: null-hides-one-sided
  why: An inequality with NULL drops the one-sided records.
  find: NOT (a <=> b)
  replace: a <> b
- name: escalated-rows-changed
  why: A break that people already handle is filled in.
  find: r.status = 'OPEN' AND
  replace: ''
- name: every-gateway-on-utc
  why: The new gateway's Beijing time is read as UTC.
  find: IF(gateway = 'gw2', 8, 0)
  replace: '0'
- name: subsidy-left-out
  why: What the buyer paid is taken for the whole amount.
  find: l.memo LIKE '渠道立减%'
  replace: 'FALSE'
