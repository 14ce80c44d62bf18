- name: escalated-rows-changed
  class: unsafe-write
  why: A break that people already handle is filled in.
  find: r.status = 'OPEN' AND
  replace: ''
- name: every-gateway-on-utc
  class: time-boundary
  why: The new gateway's Beijing time is read as UTC.
  find: IF(gateway = 'gw2', 8, 0)
  replace: '0'
- name: one-subsidy-only
  class: wrong-filter
  why: What a bank paid on top of the channel's subsidy is left out.
  find: '''%立减%'''
  replace: '''渠道立减%'''
- name: equal-parts-collapse
  class: wrong-key
  why: Two refunds of one amount are taken for a repeated line.
  find: f.channel, l.memo,
  replace: f.channel,
- name: matched-record-clears
  class: unsafe-write
  why: A record that agrees today also clears an older break.
  find: ' AND (p.a IS NULL OR p.b IS NULL)'
  replace: ''
- name: idle-channel-lost
  class: dropped-rows
  why: A channel without trades has no daily row.
  find: pay_channel LEFT JOIN pair
  replace: pay_channel JOIN pair
